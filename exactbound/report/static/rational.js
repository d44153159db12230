// Exact fractions, so that a reader can step for ever and every value shown is still true.

const magnitude = (whole) => (whole < 0n ? -whole : whole);
const digitCount = (whole) => magnitude(whole).toString().length;

class Rational {
  constructor(top, bottom = 1n) {
    let [divisor, rest] = [magnitude(top), magnitude(bottom)];
    while (rest) [divisor, rest] = [rest, divisor % rest];
    if (bottom < 0n) divisor = -divisor;
    this.top = top / divisor;
    this.bottom = bottom / divisor;
  }

  static of(text) {
    return new Rational(...text.split("/").map(BigInt));
  }

  static largest(values) {
    return values.reduce((best, value) => (value.compare(best) > 0 ? value : best));
  }

  plus({ top, bottom }) { return new Rational(this.top * bottom + top * this.bottom, this.bottom * bottom); }
  minus(other) { return this.plus(other.negated()); }
  times({ top, bottom }) { return new Rational(this.top * top, this.bottom * bottom); }
  over({ top, bottom }) { return new Rational(this.top * bottom, this.bottom * top); }
  negated() { return new Rational(-this.top, this.bottom); }
  abs() { return new Rational(magnitude(this.top), this.bottom); }
  squared() { return this.times(this); }
  sign() { return Math.sign(Number(this.top)); }
  compare({ top, bottom }) { return Math.sign(Number(this.top * bottom - top * this.bottom)); }

  // The first `count` figures of a nonzero magnitude, the power of ten of the first, and whether any are lost.
  figures(count) {
    const shift = count + 1 - digitCount(this.top) + digitCount(this.bottom);
    const top = magnitude(this.top) * 10n ** BigInt(Math.max(shift, 0));
    const bottom = this.bottom * 10n ** BigInt(Math.max(-shift, 0));
    const text = (top / bottom).toString();
    const cut = top % bottom > 0n || /[1-9]/.test(text.slice(count));
    return { digits: text.slice(0, count), power: text.length - 1 - shift, cut };
  }

  // For drawing only.
  toFloat() {
    if (!this.top) return 0;
    const { digits, power } = this.figures(17);
    return this.sign() * Number(`0.${digits}e${power + 1}`);
  }

  // Exact, or cut short and ended with an ellipsis, so that every figure shown is right.
  decimal(count = 6) {
    if (!this.top) return "0";
    const exact = !this.figures(count + 3).cut;
    const { digits, power } = this.figures(exact ? count + 3 : count);
    const plain = power >= -4 && power < digits.length - (exact ? 0 : 1);
    const padded = plain && power < 0 ? "0".repeat(-power) + digits : digits;
    const point = plain && power > 0 ? power + 1 : 1;
    const text = `${padded.slice(0, point)}.${padded.slice(point)}`;
    const mantissa = exact ? text.replace(/\.?0*$/, "") : `${text.replace(/\.$/, "")}…`;
    return `${this.top < 0n ? "-" : ""}${mantissa}${plain ? "" : `e${power}`}`.replaceAll("-", "−");
  }

  // A short fraction, unless the data are decimals and so is this.
  numeral(decimals) {
    const decimal = this.decimal();
    const short = this.bottom > 1n && digitCount(this.top) + digitCount(this.bottom) <= 5;
    return short && (!decimals || decimal.includes("…")) ? `${this.top}/${this.bottom}`.replace("-", "−") : decimal;
  }
}
