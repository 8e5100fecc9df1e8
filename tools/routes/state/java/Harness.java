import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * Runs programs, and prints a JSON list of whether each reader's answer changed. Each line of standard input is one
 * program: the class to load, then its reader and its drivers as {@code CLASS#METHOD}.
 */
public final class Harness {
  private static volatile String running;

  public static void main(String[] arguments) throws Exception {
    PrintStream out = System.out;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
      System.err.println(running + " failed:");
      error.printStackTrace();
      System.exit(1);
    });
    List<Boolean> answers = new ArrayList<>();
    for (String line : new String(System.in.readAllBytes()).split("\n")) answers.add(writes(line.split(" ")));
    out.println(answers);
  }

  private static boolean writes(String[] plan) throws Exception {
    running = plan[0];
    Class.forName(plan[0]);
    Object before = call(plan[1]);
    settle();
    for (int at = 2; at < plan.length; at++) {
      call(plan[at]);
      settle();
    }
    return !before.equals(call(plan[1]));
  }

  private static Object call(String entry) throws Exception {
    String[] parts = entry.split("#");
    return Class.forName(parts[0]).getMethod(parts[1]).invoke(null);
  }

  /** Joins the programs' threads, apart from those named "gated", which a later driver releases and joins. */
  private static void settle() throws InterruptedException {
    boolean joined = true;
    while (joined) {
      joined = false;
      Thread[] threads = new Thread[256];
      int count = Thread.enumerate(threads);
      for (int at = 0; at < count; at++) {
        Thread thread = threads[at];
        if (thread == Thread.currentThread() || thread instanceof ForkJoinWorkerThread) continue;
        if (thread.getName().equals("gated")) continue;
        thread.join();
        joined = true;
      }
    }
  }
}
