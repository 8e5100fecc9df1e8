package purity.examine;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Everything that some objects reach, as text by path. */
final class Snapshot {
  private static final int MAX_VALUES = 2000;
  private static final int MAX_DEPTH = 8;

  private static final Pattern VALUE_CLASS =
      Pattern.compile("java\\.(math|time|net)\\..*|.*\\.(Locale|UUID|Pattern|File|UnixPath)");

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getDeclaredFields()).filter(Field::trySetAccessible).toList();
        }
      };

  private final Map<String, String> values = new LinkedHashMap<>();
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Predicate<Field> isLeftOut;

  private Snapshot(Predicate<Field> isLeftOut) {
    this.isLeftOut = isLeftOut;
  }

  static Snapshot of(Object root, Predicate<Field> isLeftOut) {
    Snapshot snapshot = new Snapshot(isLeftOut);
    snapshot.add("", root, 0);
    return snapshot;
  }

  /** For comparing two objects, which may be equal although one has been used more. */
  static Snapshot ofValue(Object root) {
    return of(root, field -> Excuses.isWorkingSpace(field) || Excuses.mayBeCache(field));
  }

  static Snapshot ofStatics(Class<?> owner, Predicate<Field> isLeftOut) {
    Snapshot snapshot = new Snapshot(isLeftOut);
    snapshot.addFields("", owner, null, 0);
    return snapshot;
  }

  /** The first path at which the two differ, with both values. */
  Optional<String> difference(Snapshot other) {
    if (values.equals(other.values)) {
      return Optional.empty();
    }
    return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
        .filter(path -> !Objects.equals(values.get(path), other.values.get(path)))
        .findFirst()
        .map(path -> "`" + path + "`: " + values.get(path) + " and " + other.values.get(path));
  }

  private void add(String path, Object value, int depth) {
    if (values.size() >= MAX_VALUES || depth > MAX_DEPTH || open.contains(value)) {
      return;
    }
    String text = text(value);
    values.put(path, text == null ? value.getClass().getName() : text);
    if (text != null) {
      return;
    }
    if (value instanceof Calendar calendar) {
      // What its working space stands for.
      values.put(path, settings((Calendar) calendar.clone()));
    }
    open.add(value);
    Object elements = elements(value);
    if (elements != null) {
      for (int index = 0; index < Math.min(Array.getLength(elements), MAX_VALUES); index++) {
        add(path + "[" + index + "]", Array.get(elements, index), depth + 1);
      }
    } else {
      for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
        addFields(path, type, value, depth);
      }
    }
    open.remove(value);
  }

  /** The static fields of the class if the object is null, and otherwise the rest. */
  private void addFields(String path, Class<?> type, Object object, int depth) {
    for (Field field : FIELDS.get(type)) {
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      if (isStatic == (object == null) && !isIdentity(field) && !isLeftOut.test(field)) {
        try {
          add(path + "." + field.getName(), field.get(object), depth + 1);
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }

  /** These tell one new object from another, as an identity hash does. No method changes them. */
  private static boolean isIdentity(Field field) {
    return field.getDeclaringClass() == Buffer.class && field.getName().equals("address")
        || field.getDeclaringClass() == ThreadLocal.class && field.getType() == int.class;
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
    if (value instanceof Thread
        || value instanceof ThreadGroup
        || value instanceof ThreadPoolExecutor) {
      // Other threads change these while a call runs.
      return value.getClass().getName();
    }
    if (value instanceof Date date) {
      return "date " + date.getTime();
    }
    if (!isPlatform(value)) {
      return null;
    }
    boolean isPlain =
        value instanceof Number
            || value instanceof CharSequence
            || value instanceof Character
            || value instanceof Boolean
            || value instanceof Enum
            || value instanceof Class
            || VALUE_CLASS.matcher(value.getClass().getName()).matches() && hasText(value);
    return isPlain ? value.toString() : null;
  }

  private static String settings(Calendar calendar) {
    return List.of(
            calendar.getTimeInMillis(),
            calendar.getTimeZone().getID(),
            calendar.getTimeZone().getRawOffset(),
            calendar.isLenient(),
            calendar.getFirstDayOfWeek(),
            calendar.getMinimalDaysInFirstWeek())
        .toString();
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
    try {
      return contents instanceof Collection<?> collection ? collection.toArray() : null;
    } catch (RuntimeException e) {
      // It is a view of something that was made from the wrong kind of argument.
      return null;
    }
  }

  private static boolean isPlatform(Object value) {
    return value.getClass().getModule().isNamed();
  }
}
