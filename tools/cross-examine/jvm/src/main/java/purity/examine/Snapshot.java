package purity.examine;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Everything that some objects reach, as text by path. */
record Snapshot(Map<String, String> values) {
  private static final int MAX_VALUES = 2000;
  private static final int MAX_DEPTH = 8;

  /** Harmless caches are told by their names. */
  private static final Pattern CACHE =
      Pattern.compile("(?i).*(hash|hashcode|cache)|cached.*|i?to.*string|keySet|entrySet|asList");

  /** Working space and lazily filled fields of the JDK, which none of its methods reveals. */
  private static final Pattern SCRATCH =
      Pattern.compile(
          "java\\.(nio\\.Buffer\\.address|util\\.TimeZone\\.zoneId"
              + "|util\\.StringTokenizer\\.newPosition|text\\.DecimalFormatSymbols\\..*urrency.*"
              + "|text\\.RuleBasedCollator\\..*(Cursor|Result)"
              + "|text\\..*Format\\.(digitList|fastPath.*|isFastPath"
              + "|.*(Pre|Suf)fix(es|FieldPositions)))");

  private static final Pattern VALUE_CLASS =
      Pattern.compile("java\\.(math|time|net)\\..*|.*\\.(Locale|UUID|Pattern|File|UnixPath)");

  static Snapshot of(Object root) {
    Snapshot snapshot = new Snapshot(new LinkedHashMap<>());
    snapshot.add("", root, 0, new IdentityHashMap<>());
    return snapshot;
  }

  static Snapshot ofStatics(Class<?> owner) {
    Snapshot snapshot = new Snapshot(new LinkedHashMap<>());
    snapshot.addFields("", owner, null, 0, new IdentityHashMap<>());
    return snapshot;
  }

  /** The first path at which the two differ, with both values. */
  Optional<String> difference(Snapshot other) {
    return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
        .filter(path -> !Objects.equals(values.get(path), other.values.get(path)))
        .findFirst()
        .map(path -> "`" + path + "`: " + values.get(path) + " and " + other.values.get(path));
  }

  private void add(String path, Object value, int depth, Map<Object, Object> open) {
    if (values.size() >= MAX_VALUES || depth > MAX_DEPTH || open.containsKey(value)) {
      return;
    }
    String text = text(value);
    values.put(path, text == null ? value.getClass().getName() : text);
    if (text != null) {
      return;
    }
    open.put(value, value);
    Object elements = elements(value);
    if (elements != null) {
      for (int index = 0; index < Math.min(Array.getLength(elements), MAX_VALUES); index++) {
        add(path + "[" + index + "]", Array.get(elements, index), depth + 1, open);
      }
    } else {
      for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
        addFields(path, type, value, depth, open);
      }
    }
    open.remove(value);
  }

  /** The static fields of the class if the object is null, and otherwise the rest. */
  private void addFields(
      String path, Class<?> type, Object object, int depth, Map<Object, Object> open) {
    for (Field field : type.getDeclaredFields()) {
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      boolean isCache =
          !isStatic && CACHE.matcher(field.getName()).matches()
              || SCRATCH.matcher(type.getName() + "." + field.getName()).matches();
      if (isStatic == (object == null) && !isCache && field.trySetAccessible()) {
        try {
          add(path + "." + field.getName(), field.get(object), depth + 1, open);
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }

  /** How a value that needs no looking into is written, or null. */
  private static String text(Object value) {
    if (value == null) {
      return "null";
    }
    if (value instanceof Throwable thrown) {
      // The JVM drops the messages of its own exceptions once code is hot.
      boolean isImplicit =
          thrown instanceof NullPointerException
              || thrown instanceof ArrayIndexOutOfBoundsException
              || thrown instanceof ClassCastException
              || thrown instanceof ArithmeticException;
      return isImplicit || !isPlatform(value) ? thrown.getClass().getName() : thrown.toString();
    }
    if (value instanceof Date date) {
      return "date " + date.getTime();
    }
    if (value instanceof Calendar calendar) {
      return ((Calendar) calendar.clone()).getTimeInMillis() + calendar.getTimeZone().getID();
    }
    boolean isPlain =
        value instanceof Number
            || value instanceof CharSequence
            || value instanceof Character
            || value instanceof Boolean
            || value instanceof Enum
            || value instanceof Class
            || VALUE_CLASS.matcher(value.getClass().getName()).matches() && hasText(value);
    return isPlain && isPlatform(value) ? value.toString() : null;
  }

  private static boolean hasText(Object value) {
    return !value.toString().contains("@" + Integer.toHexString(value.hashCode()));
  }

  private static Object elements(Object value) {
    if (value.getClass().isArray()) {
      return value;
    }
    if (!isPlatform(value)) {
      return null;
    }
    if (value instanceof Map.Entry<?, ?> entry) {
      return new Object[] {entry.getKey(), entry.getValue()};
    }
    Object contents = value instanceof Map<?, ?> map ? map.entrySet() : value;
    return contents instanceof Collection<?> collection ? collection.toArray() : null;
  }

  private static boolean isPlatform(Object value) {
    return value.getClass().getModule().isNamed();
  }
}
