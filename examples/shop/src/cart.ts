import { discountOn, type Discount } from './discounts.js';

export interface Line {
  name: string;
  cents: number;
  quantity: number;
}

/** @pure */
export function subtotal(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}

/** @pure */
export function total(lines: Line[], discount: Discount): number {
  return subtotal(lines) - discountOn(subtotal(lines), discount);
}

export function byName(lines: Line[]): Line[] {
  return [...lines].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function cheapest(lines: Line[]): Line | undefined {
  return lines.sort((a, b) => a.cents - b.cents)[0];
}
