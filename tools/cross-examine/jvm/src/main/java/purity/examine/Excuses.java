package purity.examine;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;

/** The two kinds of field that a pure method may write, and the conditions that are not met. */
final class Excuses {
  private Excuses() {}

  /** From the sentence that the models of formats, calendars and tokenizers assume. */
  private static final String ASSUMPTION = "working space";

  /**
   * None of these is a harmless cache, since each is written again and again or by several methods.
   * No method shows them, but threads that share the object can tell.
   */
  private static final Pattern WORKING_SPACE =
      Pattern.compile(
          String.join(
              "|",
              // Worked out from the time, or the time from them, when either is next read.
              "java\\.util\\.(Gregorian)?Calendar\\..*",
              // Filled by toZoneId, and emptied by setID.
              "java\\.util\\.TimeZone\\.zoneId",
              // Where hasMoreTokens found the next token.
              "java\\.util\\.StringTokenizer\\.newPosition",
              // Filled by hashCode, and emptied by each setter.
              "java\\.text\\.DecimalFormatSymbols\\.hashCode",
              // Looked up by whichever getter first needs them.
              "java\\.text\\.DecimalFormatSymbols\\..*urrency.*",
              "java\\.text\\.DecimalFormat\\.(positive|negative)(Pre|Suf)fixFieldPositions",
              "java\\.text\\.CompactNumberFormat\\.(positive|negative)(Pre|Suf)fixes",
              // Buffers and cursors that each call starts afresh.
              "java\\.text\\.RuleBasedCollator\\..*(Cursor|Result)",
              "java\\.text\\..*Format\\.(digitList|fastPath.*|isFastPath)"));

  private static final Pattern LINE =
      Pattern.compile("(?m)^  (\\S.*)$|(get|put)field .*// Field (\\w+):");

  private static final ClassValue<Set<String>> ONE_METHOD_FIELDS =
      new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
          return oneMethodFields(type);
        }
      };

  /**
   * This is pure if the map that its receiver holds is. One of the receivers that can be made holds
   * a view of a multimap, which fills a cache.
   */
  static boolean breaksCondition(Verdict verdict) {
    return verdict.isConditional()
        && verdict.id().equals("com.google.common.collect.Maps$EntrySet.size()");
  }

  static boolean assumesWorkingSpace(List<String> assumes) {
    return assumes.stream().anyMatch(sentence -> sentence.contains(ASSUMPTION));
  }

  static boolean isWorkingSpace(Field field) {
    String name = field.getDeclaringClass().getName() + "." + field.getName();
    return name.startsWith("java.") && WORKING_SPACE.matcher(name).matches();
  }

  /**
   * A private instance field that one method alone reads and writes. It is a harmless cache if a
   * second call leaves it as it is and gives the same result, which the examination goes on to try.
   */
  static boolean mayBeCache(Field field) {
    int modifiers = field.getModifiers();
    // No class outside the JDK can join one of its packages.
    boolean isHidden =
        Modifier.isPrivate(modifiers)
            || field.getDeclaringClass().getModule().isNamed()
                && (modifiers & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0;
    return isHidden
        && (modifiers & (Modifier.STATIC | Modifier.FINAL)) == 0
        && ONE_METHOD_FIELDS.get(field.getDeclaringClass()).contains(field.getName());
  }

  /** Asks javap, so that nothing rests on purity's own reading of the class. */
  private static Set<String> oneMethodFields(Class<?> type) {
    var location = type.getResource("/" + type.getName().replace('.', '/') + ".class");
    StringWriter listing = new StringWriter();
    if (location != null) {
      PrintWriter out = new PrintWriter(listing);
      ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", location.toString());
    }
    Map<String, Set<String>> users = new HashMap<>();
    Set<String> read = new HashSet<>();
    Set<String> written = new HashSet<>();
    String method = "";
    for (Matcher line = LINE.matcher(listing.toString()); line.find(); ) {
      boolean makesObject = method.contains(type.getName() + "(") || method.contains(" clone()");
      if (line.group(1) != null) {
        method = line.group(1);
      } else if (line.group(2).equals("get") || !makesObject) {
        users.computeIfAbsent(line.group(3), field -> new HashSet<>()).add(method);
        (line.group(2).equals("get") ? read : written).add(line.group(3));
      }
    }
    read.removeIf(field -> !written.contains(field) || users.get(field).size() > 1);
    return read;
  }
}
