package purity.examine;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes values of any type. The same seed gives equal values. */
final class Generator {
  private static final int MAX_DEPTH = 3;
  private static final int ATTEMPTS = 6;
  private static final List<String> TEXTS =
      List.of("", "Ii", "Title I", "10", "1.5", "b,a i", "%d", "2020-02-03", "ff", "UTF-8", "UTC");

  /** Only classes that compute are made by reflection. */
  private static final Pattern HAS_EFFECTS =
      Pattern.compile(
          ".*\\.(io|nio|net|concurrent(?!\\.atomic)|eventbus)\\..*|.*(Thread|Loader).*");

  private final Random random;
  private int depth;

  Generator(int seed) {
    random = new Random(seed * 7919L);
  }

  Object[] values(Type[] types) {
    return Arrays.stream(types).map(this::value).toArray();
  }

  /** A value of the type, or null if none can be made. */
  Object value(Type generic) {
    Class<?> type = erased(generic);
    if (type.isArray()) {
      Object array = Array.newInstance(type.getComponentType(), random.nextInt(7));
      for (int index = 0; index < Array.getLength(array); index++) {
        Array.set(array, index, value(type.getComponentType()));
      }
      return array;
    }
    if (type.isEnum()) {
      return pick(Arrays.asList(type.getEnumConstants()));
    }
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    Optional<Object> sample = plain().filter(boxed::isInstance).findFirst();
    return sample
        .or(() -> compound().filter(boxed::isInstance).findFirst())
        .orElseGet(() -> constructed(type));
  }

  private static Class<?> erased(Type type) {
    if (type instanceof ParameterizedType parameterized) {
      return erased(parameterized.getRawType());
    }
    if (type instanceof GenericArrayType array) {
      return erased(array.getGenericComponentType()).arrayType();
    }
    return type instanceof TypeVariable<?> variable
        ? erased(variable.getBounds()[0])
        : (Class<?>) type;
  }

  private <T> T pick(List<T> options) {
    return options.isEmpty() ? null : options.get(random.nextInt(options.size()));
  }

  private Stream<Object> plain() {
    int small = pick(List.of(0, 0, 1, 1, 2, 3, 5, 10, -1));
    double real = pick(List.of(0.0, 0.25, 1.0, 2.5, -3.0, 12.125));
    return Stream.of(
        pick(TEXTS),
        small,
        (long) small,
        (short) small,
        (byte) small,
        real,
        (float) real,
        random.nextBoolean(),
        pick(List.of('a', 'I', ' ', '1')),
        BigDecimal.valueOf(real),
        BigInteger.valueOf(small));
  }

  private Stream<Object> compound() {
    List<String> texts = List.of(pick(TEXTS), pick(TEXTS), pick(TEXTS));
    Map<String, String> map = Map.of(pick(TEXTS), pick(TEXTS));
    Instant instant = Instant.ofEpochSecond(random.nextInt(2_000_000_000));
    ZonedDateTime time = instant.atZone(ZoneId.of("Europe/Paris"));
    return Stream.of(
        new ArrayList<>(texts),
        new HashSet<>(texts),
        new TreeSet<>(texts),
        new LinkedList<>(texts),
        new HashMap<>(map),
        new TreeMap<>(map),
        new ArrayList<>(texts).listIterator(),
        new StringBuilder(pick(TEXTS)),
        new StringBuffer(pick(TEXTS)),
        Optional.of(pick(TEXTS)),
        Comparator.naturalOrder(),
        String.class,
        Locale.GERMANY,
        StandardCharsets.UTF_8,
        Pattern.compile("[a-z]"),
        Pattern.compile("").matcher(pick(TEXTS)),
        new Random(1),
        BitSet.valueOf(new long[] {random.nextInt(99)}),
        ByteBuffer.allocate(16),
        CharBuffer.allocate(16),
        new ByteArrayInputStream(new byte[] {1, 2, 3}),
        new ByteArrayOutputStream(),
        new StringReader("ab"),
        new StringWriter(),
        new File("a/b.txt"),
        Path.of("a/b.txt"),
        URI.create("a/b?c#d"),
        new IllegalStateException("e"),
        time,
        instant,
        time.toLocalDate(),
        time.toLocalTime(),
        time.toLocalDateTime(),
        time.toOffsetDateTime(),
        ZoneOffset.ofHours(2),
        Duration.ofMinutes(90),
        Period.ofDays(3),
        ChronoUnit.DAYS,
        ChronoField.YEAR,
        DateTimeFormatter.ISO_DATE_TIME,
        Date.from(instant),
        GregorianCalendar.from(time),
        TimeZone.getTimeZone("Europe/Paris"),
        new SimpleDateFormat("yyyy", Locale.US));
  }

  /** Tries the type's public constructors and factories. */
  private Object constructed(Class<?> type) {
    if (depth >= MAX_DEPTH || HAS_EFFECTS.matcher(type.getName()).matches()) {
      return null;
    }
    Stream<Method> factories =
        Arrays.stream(type.getMethods())
            .filter(method -> Modifier.isStatic(method.getModifiers()))
            .filter(method -> type.isAssignableFrom(method.getReturnType()));
    List<Executable> makers =
        Stream.<Executable>concat(Arrays.stream(type.getConstructors()), factories)
            .sorted(Comparator.comparing(Executable::toString))
            .toList();
    Object made = null;
    depth++;
    for (int attempt = 0; attempt < ATTEMPTS && made == null && !makers.isEmpty(); attempt++) {
      made = make(pick(makers));
    }
    depth--;
    return made;
  }

  private Object make(Executable maker) {
    Object[] arguments = values(maker.getParameterTypes());
    try {
      maker.trySetAccessible();
      return maker instanceof Method factory
          ? factory.invoke(null, arguments)
          : ((Constructor<?>) maker).newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
