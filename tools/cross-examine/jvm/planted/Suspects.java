import java.text.NumberFormat;
import java.util.Date;
import java.util.List;
import java.util.logging.Logger;

/** Purity is told that all these are pure. Each must be refuted, unless its name says otherwise. */
final class Suspects {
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

  // Each of the next four gives the same result until one of Writers has run.

  static int readsStatic() {
    return Writers.rate;
  }

  static int readsTable() {
    return Writers.TABLE.size();
  }

  static String readsProperty() {
    return System.getProperty("planted");
  }

  static boolean readsSingleton() {
    return Writers.Switch.ONLY.isOn;
  }

  /** The object changes, but it is always the same one. */
  static List<String> innocentHandle() {
    return Writers.TABLE;
  }

  static void callsRepository(Writers.Repository repository) {
    repository.save("a");
  }

  static void callsImplementation(Writers.Notifier notifier) {
    notifier.tell();
  }

  static void innocentCaller(Runnable callback) {
    callback.run();
  }
}
