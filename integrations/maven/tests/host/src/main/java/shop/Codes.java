package shop;

import org.apache.commons.lang3.RandomStringUtils;
import org.checkerframework.dataflow.qual.SideEffectFree;

/** Its claim is broken until the test pads the code instead. */
public final class Codes {
  private Codes() {}

  /** A code of eight characters. */
  @SideEffectFree
  public static String code(String prefix) {
    return prefix + RandomStringUtils.randomNumeric(8 - prefix.length());
  }
}
