import { total, type Line } from './cart.js';
import { happyHour, percentOff } from './discounts.js';

export function memberPrice(lines: Line[]): number {
  return total(lines, percentOff(10));
}

export function barPrice(lines: Line[]): number {
  return total(lines, happyHour);
}
