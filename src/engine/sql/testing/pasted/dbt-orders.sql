{{ config(materialized='incremental', unique_key='order_id', tags=["daily"], partition_by={"field": "order_date", "data_type": {"kind": "date"}},
   post_hook="grant select on {{ this }} to role reporter") }}
{# Don't count test orders #}
with orders as (
    select * from {{ ref('stg_orders') }}
    where ordered_at >= '{{ var("start_date", "2020-01-01") }}' and region = '{{ var('region') }}'
    {% if is_incremental() %}
      and updated_at > (select max(updated_at) from {{ this }})
    {% endif %}
),
payments as (select * from {{ source('stripe', 'payment') }} where status != 'fail'),
refunds as (select * from {{ var('refund') }}),
spine as (
    {{ dbt_utils.date_spine(datepart="day", start_date="cast('2020-01-01' as date)", end_date=dbt.dateadd("week", 1, "current_date")) }}
),
paid as (
    select order_id, sum({{ cents_to_dollars('amount') }}) as amount, min(created) as first_paid_at
    from payments
    {{ dbt_utils.group_by(n=1) }}
),
final as (
    select
        {{ dbt_utils.generate_surrogate_key(['orders.order_id', 'orders.customer_id']) }} as order_key,
        orders.order_id, orders.customer_id,
        cast({{ dbt.date_trunc('day', 'orders.ordered_at') }} as date) as order_date,
        cast(orders.updated_at as {{ dbt.type_timestamp() }}) as updated_at,
        cast(null as {{ my_package.type_money() }}) as fee,
        {{ dbt.datediff("orders.ordered_at", "paid.first_paid_at", 'hour') }} as hours_to_pay,
        {{ dbt.dateadd(datepart='day', interval=var('return_days', 30), from_date_or_timestamp='orders.ordered_at') }} as returnable_until,
        coalesce(paid.amount, 0) - coalesce(refunds.amount, 0) as net,
        {{ dbt.current_timestamp() }} as built_at
        {{ fivetran_utils.fill_pass_through_columns('order_pass_through') }}
    from orders
    left join paid using (order_id)
    left join refunds on refunds.order_id = orders.order_id
    join spine on spine.date_day = cast(orders.ordered_at as date)
    where orders.status in {{ var('statuses') }} and orders.ordered_at < current_date - interval '{{ var("lag") }} days'
)
select * from final
