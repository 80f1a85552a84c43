// Where not every case can be tried, those with the largest and smallest values go first.

/** The range that each of a list of numbers has had. NaN stands for one that is not known. */
export class Extremes {
  private readonly least: number[] = [];
  private readonly most: number[] = [];

  /** Says whether any of them lies outside what came before. */
  widen(numbers: readonly number[]): boolean {
    const { least, most } = this;
    let isWider = false;
    while (least.length < numbers.length) {
      least.push(Infinity);
      most.push(-Infinity);
    }
    for (let i = 0; i < numbers.length; i++) {
      const number = numbers[i]!;
      isWider ||= number < least[i]! || number > most[i]!;
      if (number < least[i]!) least[i] = number;
      if (number > most[i]!) most[i] = number;
    }
    return isWider;
  }

  reachesMost(numbers: readonly number[]): number {
    return numbers.filter((number, i) => number === this.most[i] && number > this.least[i]!).length;
  }

  reachesLeast(numbers: readonly number[]): number {
    return numbers.filter((number, i) => number === this.least[i] && number < this.most[i]!).length;
  }
}
