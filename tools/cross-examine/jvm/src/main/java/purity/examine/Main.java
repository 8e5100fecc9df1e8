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
import java.util.stream.Collectors;

/** Examines each method that a report calls pure. Arguments: the report, then a class path. */
public final class Main {
  private Main() {}

  private record Report(List<Function> functions) {}

  private record Function(String id, String name, String verdict) {}

  /** Exits with 1 if any method is refuted. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Report report = new Gson().fromJson(Files.readString(Path.of(arguments[0])), Report.class);
    List<URL> classPath = new ArrayList<>();
    for (String entry : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    ClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new), null);
    int pure = 0;
    int executed = 0;
    List<String> refutations = new ArrayList<>();
    for (Function function : report.functions()) {
      if (!function.verdict().equals("pure") || function.name().startsWith("<")) {
        continue;
      }
      pure++;
      Optional<Method> method = find(function, loader);
      if (method.isPresent()) {
        Examination.Outcome outcome = Examination.of(method.get());
        executed += outcome.returned() ? 1 : 0;
        outcome.refutation().ifPresent(reason -> refutations.add(function.id() + ": " + reason));
      }
    }
    System.out.printf(
        "%d methods judged pure, %d ran to a result, %d refuted%n",
        pure, executed, refutations.size());
    refutations.forEach(System.out::println);
    System.exit(refutations.isEmpty() ? 0 : 1);
  }

  private static Optional<Method> find(Function function, ClassLoader loader) {
    String owner = function.id().substring(0, function.id().indexOf("." + function.name() + "("));
    try {
      return Arrays.stream(Class.forName(owner, true, loader).getDeclaredMethods())
          .filter(method -> !method.isBridge() && id(method).equals(function.id()))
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
