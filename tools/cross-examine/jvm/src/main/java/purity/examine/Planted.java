package purity.examine;

import java.lang.reflect.Method;
import java.util.Date;
import java.util.List;

/** Shows that the examination catches each kind of wrong verdict, and spares a right one. */
public final class Planted {
  private Planted() {}

  private static final class Suspects {
    private static int calls;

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

  /** Exits with 1 unless all but the innocent method are refuted. */
  public static void main(String[] arguments) throws InterruptedException {
    int caught = 0;
    for (Method suspect : Suspects.class.getDeclaredMethods()) {
      boolean isRefuted = Examination.of(suspect).refutation().isPresent();
      if (isRefuted == suspect.getName().equals("innocent")) {
        System.out.println("wrong answer for " + suspect.getName());
        System.exit(1);
      }
      caught += isRefuted ? 1 : 0;
    }
    System.out.println("all " + caught + " wrong verdicts caught");
  }
}
