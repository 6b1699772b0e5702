import { Random } from "../../engine/infer/random.ts";

export class Dice extends Random {
  #names = 0;

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Calls one of the makers, each as often as its weight says. */
  weighted<T>(...makers: [weight: number, make: () => T][]): T {
    let left = this.next() * makers.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, make] of makers) {
      left -= weight;
      if (left < 0) return make();
    }
    throw new Error("No maker has any weight");
  }

  several<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(min, max) }, (_, index) => make(index));
  }

  name(prefix: string): string {
    return `${prefix}${++this.#names}`;
  }
}
