package purity.examine;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles a static method for each method of some JDK classes, to put their models on trial. */
public final class Probes {
  private Probes() {}

  private static final String CLASSES =
      """
      lang: String StringBuilder StringBuffer CharSequence Character Integer Long Double Boolean
        Math Throwable
      math: BigDecimal BigInteger MathContext
      util: Arrays Collections Objects Collection List Set Map Deque NavigableSet NavigableMap
        ArrayList LinkedList HashMap TreeMap TreeSet ListIterator BitSet StringJoiner
        StringTokenizer Optional OptionalInt Locale UUID Date Calendar GregorianCalendar TimeZone
        Random Currency HexFormat Base64$Encoder Base64$Decoder
      util.regex: Pattern Matcher
      util.concurrent.atomic: AtomicInteger AtomicReference AtomicIntegerArray LongAdder
      util.zip: CRC32
      time: Instant LocalDate LocalTime LocalDateTime ZonedDateTime OffsetDateTime Duration Period
        Year YearMonth Month DayOfWeek ZoneId ZoneOffset
      time.format: DateTimeFormatter
      text: DecimalFormat NumberFormat SimpleDateFormat MessageFormat Normalizer Collator
      io: File ByteArrayInputStream ByteArrayOutputStream StringReader StringWriter
      nio: ByteBuffer CharBuffer
      nio.charset: Charset
      nio.file: Path
      net: URI URLEncoder URLDecoder
      """;

  /** Takes the folder to compile into. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    List<String> options = new ArrayList<>(List.of("-nowarn", "-Xlint:none", "-proc:none"));
    String prefix = "";
    for (String word : CLASSES.split("\\s+")) {
      if (word.endsWith(":")) {
        prefix = "java." + word.replace(':', '.');
      } else {
        String source = source("Of" + word, Class.forName(prefix + word));
        options.add(Files.writeString(folder.resolve("Of" + word + ".java"), source).toString());
      }
    }
    System.exit(
        ToolProvider.getSystemJavaCompiler().run(null, null, null, options.toArray(String[]::new)));
  }

  private static String source(String name, Class<?> type) {
    Stream<Executable> constructors =
        Modifier.isAbstract(type.getModifiers()) ? Stream.of() : Stream.of(type.getConstructors());
    Stream<Method> methods =
        Arrays.stream(type.getMethods())
            .filter(method -> !method.isBridge() && method.getDeclaringClass() != Object.class)
            .filter(method -> method.getDeclaringClass() != Enum.class);
    List<Executable> members =
        Stream.concat(constructors, methods)
            .sorted(Comparator.comparing(Executable::toString))
            .toList();
    StringBuilder source = new StringBuilder("@SuppressWarnings({\"removal\", \"deprecation\", ");
    source.append("\"unchecked\"}) public class ").append(name).append(" {\n");
    for (int index = 0; index < members.size(); index++) {
      source.append(probe(type, members.get(index), index));
    }
    return source.append("}\n").toString();
  }

  private static String probe(Class<?> type, Executable member, int index) {
    List<String> parameters = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    String callee = "new " + type.getCanonicalName();
    if (member instanceof Method && Modifier.isStatic(member.getModifiers())) {
      callee = type.getCanonicalName() + "." + member.getName();
    } else if (member instanceof Method) {
      parameters.add(type.getCanonicalName() + " self");
      callee = "self." + member.getName();
    }
    for (Class<?> parameter : member.getParameterTypes()) {
      arguments.add("p" + arguments.size());
      parameters.add(parameter.getCanonicalName() + " " + arguments.get(arguments.size() - 1));
    }
    String call = callee + "(" + String.join(", ", arguments) + ")";
    boolean isVoid = member instanceof Method method && method.getReturnType() == void.class;
    return "public static Object %s%d(%s) throws Throwable { %s; }\n"
        .formatted(
            member instanceof Constructor ? "create" : member.getName(),
            index,
            String.join(", ", parameters),
            isVoid ? call + "; return null" : "return " + call);
  }
}
