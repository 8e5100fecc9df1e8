package purity.examine;

import com.google.gson.Gson;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Examines methods in turn, and prints one line for each. Arguments: a file of subjects, the index
 * of the first to take, then a class path.
 */
public final class Worker {
  /** The JVM itself exits with this status when it runs out of memory. */
  static final int OVER_LIMIT = 3;

  private static final int PATIENCE_SECONDS = 10;

  private Worker() {}

  record Subject(String id, String name, List<String> assumes) {}

  /** Exits with {@link #OVER_LIMIT} at a method that takes too much time or memory. */
  public static void main(String[] arguments) throws IOException {
    List<URL> classPath = new ArrayList<>();
    for (String entry : Arrays.copyOfRange(arguments, 2, arguments.length)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new), null);
    ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
    Console.capture();
    Gson gson = new Gson();
    List<String> lines = Files.readAllLines(Path.of(arguments[0]));
    try {
      for (String line : lines.subList(Integer.parseInt(arguments[1]), lines.size())) {
        Subject subject = gson.fromJson(line, Subject.class);
        Future<?> alarm =
            watchdog.schedule(
                () -> Runtime.getRuntime().halt(OVER_LIMIT), PATIENCE_SECONDS, TimeUnit.SECONDS);
        Examination.Outcome outcome =
            find(subject, loader)
                .map(method -> Examination.of(method, subject.assumes()))
                .orElse(new Examination.Outcome(false, null));
        alarm.cancel(false);
        Console.REAL.println(gson.toJson(outcome));
      }
    } finally {
      watchdog.shutdownNow();
    }
    System.exit(0);
  }

  private static Optional<Method> find(Subject subject, ClassLoader loader) {
    String owner = subject.id().substring(0, subject.id().indexOf("." + subject.name() + "("));
    try {
      return Arrays.stream(Class.forName(owner, true, loader).getDeclaredMethods())
          .filter(method -> method.getName().equals(subject.name()))
          .filter(method -> !method.isBridge() && id(method).equals(subject.id()))
          .findFirst();
    } catch (ClassNotFoundException | LinkageError e) {
      return Optional.empty();
    }
  }

  private static String id(Method method) {
    return Arrays.stream(method.getParameterTypes())
        .map(Class::getTypeName)
        .collect(
            Collectors.joining(
                ",", method.getDeclaringClass().getName() + "." + method.getName() + "(", ")"));
  }
}
