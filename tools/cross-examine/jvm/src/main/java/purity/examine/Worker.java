package purity.examine;

import com.google.gson.Gson;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes the calls, and prints what comes of them as lines of JSON. Arguments: {@code examine} or
 * {@code stir}, a report, a file of the ids to leave out, and a class path.
 */
public final class Worker {
  /** The JVM itself exits with this status when it runs out of memory. */
  static final int OVER_LIMIT = 3;

  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final Gson GSON = new Gson();

  private static volatile long lastStart;
  private static String current;

  private Worker() {}

  /** One of these is set: the method that is about to run, or an outcome. */
  record Line(String running, Examination.Outcome examined, Stirring.Outcome stirred) {}

  /** Exits with {@link #OVER_LIMIT} at a method that takes too much time or memory. */
  public static void main(String[] arguments) throws IOException {
    List<URL> classPath = new ArrayList<>();
    for (String entry : arguments[3].split(":")) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    Console.capture();
    ClassLoader platform = ClassLoader.getPlatformClassLoader();
    List<Verdict> all = Verdict.read(Path.of(arguments[1]));
    Library library = new Library(all, new URLClassLoader(classPath.toArray(URL[]::new), platform));
    Set<String> leftOut = Set.copyOf(Files.readAllLines(Path.of(arguments[2])));
    List<Verdict> methods =
        all.stream().filter(Verdict::isMethod).filter(it -> !leftOut.contains(it.id())).toList();
    lastStart = System.nanoTime();
    Thread watchdog = new Thread(Worker::haltWhenStuck);
    watchdog.setDaemon(true);
    watchdog.start();
    if (arguments[0].equals("examine")) {
      for (Verdict verdict : methods.stream().filter(Verdict::isPure).toList()) {
        announce(verdict);
        print(new Line(null, Examination.of(verdict, library), null));
      }
    } else {
      print(new Line(null, null, Stirring.of(library, methods, Worker::announce)));
    }
    Runtime.getRuntime().halt(0);
  }

  private static void haltWhenStuck() {
    while (System.nanoTime() - lastStart < PATIENCE_NANOS) {
      LockSupport.parkNanos(PATIENCE_NANOS / 10);
    }
    Runtime.getRuntime().halt(OVER_LIMIT);
  }

  private static void announce(Verdict verdict) {
    lastStart = System.nanoTime();
    if (!verdict.id().equals(current)) {
      current = verdict.id();
      print(new Line(current, null, null));
    }
  }

  private static void print(Line line) {
    Console.REAL.println(GSON.toJson(line));
  }
}
