export type Discount = (cents: number) => number;

export function percentOff(percent: number): Discount {
  return (cents) => (cents * percent) / 100;
}

export function discountOn(cents: number, discount: Discount): number {
  return Math.min(cents, Math.round(discount(cents)));
}

export function happyHour(cents: number): number {
  return new Date().getUTCHours() === 17 ? cents / 2 : 0;
}
