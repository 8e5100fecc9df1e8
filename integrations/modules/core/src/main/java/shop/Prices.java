package shop;

/** The pure core. */
public final class Prices {
  /** A port, which another module implements. */
  public interface Rates {
    /** In percent. */
    int rate();

    /** In cents. */
    int fee();
  }

  /** With tax. */
  public static int gross(Rates rates, int net) {
    return net * rates.rate();
  }
}
