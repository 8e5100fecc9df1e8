package web;

/** An adapter with an effect. */
public final class LiveRates implements shop.Prices.Rates {
  @Override
  public int rate() {
    return (int) System.nanoTime();
  }

  @Override
  public int fee() {
    return 0;
  }
}
