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
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes values of any type. The same seed gives equal values. */
final class Generator {
  private static final int MAX_DEPTH = 3;
  private static final int ATTEMPTS = 6;
  private static final List<String> TEXTS =
      List.of("", "Ii", "Title I", "10", "1.5", "b,a i", "%d", "2020-02-03", "ff", "UTF-8", "UTC");

  /** A type gets the first of these whose values fit it. */
  private static final List<Function<Generator, Object>> SAMPLES =
      List.of(
          Generator::text,
          Generator::small,
          g -> (long) g.small(),
          g -> (short) g.small(),
          g -> (byte) g.small(),
          Generator::real,
          g -> (float) g.real(),
          g -> g.random.nextBoolean(),
          g -> g.pick(List.of('a', 'I', ' ', '1')),
          g -> BigDecimal.valueOf(g.real()),
          g -> BigInteger.valueOf(g.small()),
          g -> new ArrayList<>(g.texts()),
          g -> new HashSet<>(g.texts()),
          g -> new TreeSet<>(g.texts()),
          g -> new LinkedList<>(g.texts()),
          g -> new HashMap<>(Map.of(g.text(), g.text())),
          g -> new TreeMap<>(Map.of(g.text(), g.text())),
          g -> new ArrayList<>(g.texts()).listIterator(),
          g -> new StringBuilder(g.text()),
          g -> new StringBuffer(g.text()),
          g -> Optional.of(g.text()),
          g -> g.texts().stream(),
          g -> IntStream.of(g.small(), g.small()),
          g -> LongStream.of(g.small(), g.small()),
          g -> DoubleStream.of(g.real(), g.real()),
          g -> Comparator.naturalOrder(),
          g -> String.class,
          g -> Locale.GERMANY,
          g -> StandardCharsets.UTF_8,
          g -> Pattern.compile("[a-z]"),
          g -> Pattern.compile("").matcher(g.text()),
          g -> new Random(1),
          g -> BitSet.valueOf(new long[] {g.random.nextInt(99)}),
          g -> ByteBuffer.allocate(16),
          g -> CharBuffer.allocate(16),
          g -> new ByteArrayInputStream(new byte[] {1, 2, 3}),
          g -> new ByteArrayOutputStream(),
          g -> new StringReader("ab"),
          g -> new StringWriter(),
          g -> new File("a/b.txt"),
          g -> Path.of("a/b.txt"),
          g -> URI.create("a/b?c#d"),
          g -> new IllegalStateException("e"),
          Generator::time,
          g -> g.time().toInstant(),
          g -> g.time().toLocalDate(),
          g -> g.time().toLocalTime(),
          g -> g.time().toLocalDateTime(),
          g -> g.time().toOffsetDateTime(),
          g -> ZoneOffset.ofHours(2),
          g -> Duration.ofMinutes(90),
          g -> Period.ofDays(3),
          g -> ChronoUnit.DAYS,
          g -> ChronoField.YEAR,
          g -> DateTimeFormatter.ISO_DATE_TIME,
          g -> Date.from(g.time().toInstant()),
          g -> GregorianCalendar.from(g.time()),
          g -> TimeZone.getTimeZone("Europe/Paris"),
          g -> new SimpleDateFormat("yyyy", Locale.US));

  private static final ClassValue<Optional<Function<Generator, Object>>> SAMPLE_FOR =
      new ClassValue<>() {
        @Override
        protected Optional<Function<Generator, Object>> computeValue(Class<?> type) {
          Class<?> boxed = MethodType.methodType(type).wrap().returnType();
          return SAMPLES.stream()
              .filter(sample -> boxed.isInstance(sample.apply(plain())))
              .findFirst();
        }
      };

  private final Random random;
  private final Library library;
  private final boolean meetsConditions;
  private int depth;

  /** With {@code meetsConditions}, no callback is the library's own, which may be impure. */
  Generator(int seed, Library library, boolean meetsConditions) {
    random = new Random(seed * 7919L);
    this.library = library;
    this.meetsConditions = meetsConditions;
  }

  /** Always an equal value, which none of the library's code has a part in, or null. */
  static Object plainValue(Class<?> type) {
    return SAMPLE_FOR.get(type).map(sample -> sample.apply(plain())).orElse(null);
  }

  private static Generator plain() {
    return new Generator(0, null, true);
  }

  /** An object that runs the type's own methods, or null. */
  Object receiver(Class<?> type) {
    return type.isInterface() ? built(type) : value(type);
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
    Optional<Object> sample = SAMPLE_FOR.get(type).map(make -> make.apply(this));
    if (sample.isPresent()) {
      return sample.get();
    }
    Object made = meetsConditions && StandIn.makesConditions(type) ? null : built(type);
    return made == null ? StandIn.of(type, library) : made;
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

  private String text() {
    return pick(TEXTS);
  }

  private List<String> texts() {
    return List.of(text(), text(), text());
  }

  private int small() {
    return pick(List.of(0, 0, 1, 1, 2, 3, 5, 10, -1));
  }

  private double real() {
    return pick(List.of(0.0, 0.25, 1.0, 2.5, -3.0, 12.125));
  }

  private ZonedDateTime time() {
    return Instant.ofEpochSecond(random.nextInt(2_000_000_000)).atZone(ZoneId.of("Europe/Paris"));
  }

  private Object built(Class<?> type) {
    List<Executable> makers = depth < MAX_DEPTH ? library.makers(type) : List.of();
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
    } catch (ReflectiveOperationException | IllegalArgumentException | LinkageError e) {
      return null;
    }
  }
}
