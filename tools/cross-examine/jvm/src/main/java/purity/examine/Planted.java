package purity.examine;

import java.lang.reflect.Method;
import java.text.NumberFormat;
import java.util.Date;
import java.util.List;
import java.util.logging.Logger;

/** Shows that the examination catches each kind of wrong verdict, and spares a right one. */
public final class Planted {
  private Planted() {}

  static final class Suspects {
    private static int calls;
    private int uses;
    private boolean isUsed;
    private String name;
    private String text;

    public Suspects() {}

    String innocentCache() {
      if (text == null) {
        text = "a".repeat(2);
      }
      return text;
    }

    void countsPrivately() {
      uses++;
    }

    boolean showsItsCache() {
      boolean wasUsed = isUsed;
      isUsed = true;
      return wasUsed;
    }

    void fillsForAnother() {
      name = "a";
    }

    String innocentGetter() {
      return name;
    }

    static String usesWorkingSpaceUnannounced(NumberFormat format) {
      return format.format(1.5);
    }

    static int innocent(int[] values) {
      return values.clone().length;
    }

    static void changesArgument(List<String> names) {
      names.set(0, "changed");
    }

    static void changesStatic() {
      calls++;
    }

    static void prints() {
      System.err.println();
    }

    static void logs() {
      Logger.getGlobal().severe("a");
    }

    static String usesLocale(String text) {
      return text.toLowerCase();
    }

    static String usesZone(Date date) {
      return date.toString();
    }

    static long usesClock() {
      return System.currentTimeMillis();
    }

    static double usesRandomness() {
      return Math.random();
    }
  }

  /** Exits with 1 unless all but the innocent methods are refuted. */
  public static void main(String[] arguments) {
    Console.capture();
    int caught = 0;
    for (Method suspect : Suspects.class.getDeclaredMethods()) {
      boolean isRefuted = Examination.of(suspect, List.of()).refutation() != null;
      if (isRefuted == suspect.getName().startsWith("innocent")) {
        Console.REAL.println("wrong answer for " + suspect.getName());
        System.exit(1);
      }
      caught += isRefuted ? 1 : 0;
    }
    Console.REAL.println("all " + caught + " wrong verdicts caught");
  }
}
