# Monthly cohorts
CREATE TABLE IF NOT EXISTS `orders` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT COMMENT 'key',
  `user_id` int(11) NOT NULL DEFAULT '0',
  `status` enum('new','paid') CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `total` decimal(10,2) DEFAULT "0",
  `created_at` datetime NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`) USING BTREE,
  UNIQUE KEY `by_user_time` (`user_id`, `created_at`),
  KEY `by_status` (`status`)
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4;

WITH firsts AS (
  SELECT user_id, DATE_FORMAT(MIN(created_at), '%Y-%m-01') AS cohort, MIN(created_at) first_at
  FROM `orders` FORCE INDEX (by_user_time) GROUP BY user_id
), activity AS (
  SELECT f.cohort, TIMESTAMPDIFF(MONTH, f.first_at, o.created_at) AS 'age', o.user_id, o.total
  FROM firsts f STRAIGHT_JOIN `orders` o ON o.user_id <=> f.user_id
  JOIN users u
  WHERE u.id = o.user_id AND u.email NOT REGEXP '@example' AND o.id MOD 10 != 0
    AND o.created_at >= DATE_SUB(CURDATE(), INTERVAL 2 * 6 MONTH) AND DATEDIFF(NOW(), o.created_at) > 1
)
SELECT cohort, age, COUNT(DISTINCT user_id) users, CAST(SUM(total) AS UNSIGNED) DIV 100 AS hundreds,
  GROUP_CONCAT(DISTINCT user_id ORDER BY user_id SEPARATOR '|') AS ids, CONVERT(MAX(total), CHAR) AS top_total
FROM activity
GROUP BY cohort, age WITH ROLLUP
ORDER BY cohort DESC
LIMIT 0, 50;
