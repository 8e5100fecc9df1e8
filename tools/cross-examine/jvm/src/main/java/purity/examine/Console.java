package purity.examine;

import java.io.OutputStream;
import java.io.PrintStream;

/** Stands in for both standard streams for good, since a logger keeps the one that it first saw. */
final class Console extends OutputStream {
  static final PrintStream REAL = System.out;
  private static volatile long written;

  private Console() {}

  static void capture() {
    PrintStream err = System.err;
    Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> e.printStackTrace(err));
    System.setOut(new PrintStream(new Console()));
    System.setErr(System.out);
  }

  static long written() {
    return written;
  }

  @Override
  public void write(int value) {
    // What is said of some earlier method's garbage is not this method's doing.
    if (!Thread.currentThread().getName().equals("Finalizer")) {
      written++;
    }
  }
}
