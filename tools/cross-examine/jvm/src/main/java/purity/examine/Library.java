package purity.examine;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The code under examination: its verdicts, its classes, and the ways to make its objects. */
final class Library {
  /** Classes that have no verdicts are made by reflection only if they compute. */
  private static final Pattern HAS_EFFECTS =
      Pattern.compile(
          ".*\\.(io|nio|net|concurrent(?!\\.atomic)|eventbus)\\..*|.*(Thread|Loader|Process).*");

  private final ClassLoader loader;
  private final Map<String, Verdict> verdicts = new LinkedHashMap<>();
  private final List<Class<?>> classes;
  private final Map<Class<?>, List<Executable>> makers = new HashMap<>();

  Library(List<Verdict> verdicts, ClassLoader loader) {
    this.loader = loader;
    verdicts.forEach(verdict -> this.verdicts.put(verdict.id(), verdict));
    classes =
        verdicts.stream().map(Verdict::owner).distinct().<Class<?>>flatMap(this::load).toList();
  }

  static String id(Executable member) {
    String name = member instanceof Constructor ? "<init>" : member.getName();
    return Arrays.stream(member.getParameterTypes())
        .map(Class::getTypeName)
        .collect(
            Collectors.joining(",", member.getDeclaringClass().getName() + "." + name + "(", ")"));
  }

  /** Empty if its class cannot be loaded and initialised. */
  Optional<Method> find(Verdict verdict) {
    try {
      return Arrays.stream(Class.forName(verdict.owner(), true, loader).getDeclaredMethods())
          .filter(method -> method.getName().equals(verdict.name()))
          .filter(method -> !method.isBridge() && id(method).equals(verdict.id()))
          .filter(Method::trySetAccessible)
          .findFirst();
    } catch (ClassNotFoundException | LinkageError e) {
      return Optional.empty();
    }
  }

  /** Whether the type comes from the same jar or folder as the classes that have verdicts. */
  boolean declares(Class<?> type) {
    var source = type.getProtectionDomain().getCodeSource();
    return source != null
        && classes.stream().anyMatch(own -> own.getProtectionDomain().getCodeSource() == source);
  }

  /** The library's classes that can have objects of the type. */
  Stream<Class<?>> implementations(Class<?> type) {
    return classes.stream().filter(own -> type.isAssignableFrom(own) && !isAbstract(own));
  }

  /** The constructors and factories that give the type, and that are safe to run. */
  List<Executable> makers(Class<?> type) {
    return makers.computeIfAbsent(
        type,
        key ->
            Stream.concat(Stream.of(type), isAbstract(type) ? implementations(type) : Stream.of())
                .flatMap(Library::declaredMakers)
                .filter(this::isSafe)
                .sorted(Comparator.comparing(Executable::toString))
                .toList());
  }

  private static Stream<Executable> declaredMakers(Class<?> type) {
    try {
      Stream<Method> factories =
          Arrays.stream(type.getMethods())
              .filter(method -> Modifier.isStatic(method.getModifiers()))
              .filter(method -> type.isAssignableFrom(method.getReturnType()));
      Stream<Constructor<?>> constructors =
          Arrays.stream(type.getDeclaredConstructors())
              .filter(made -> !isAbstract(type) && !Modifier.isPrivate(made.getModifiers()));
      return Stream.concat(constructors, factories);
    } catch (LinkageError e) {
      return Stream.of();
    }
  }

  private boolean isSafe(Executable maker) {
    Verdict verdict = verdicts.get(id(maker));
    if (verdict != null) {
      return verdict.isSafe();
    }
    Class<?> owner = maker.getDeclaringClass();
    if (declares(owner)) {
      // A constructor that the compiler wrote is not listed.
      return maker instanceof Constructor && maker.getParameterCount() == 0;
    }
    return owner.getModule().isNamed()
        && Modifier.isPublic(maker.getModifiers())
        && !HAS_EFFECTS.matcher(owner.getName()).matches();
  }

  private static boolean isAbstract(Class<?> type) {
    return Modifier.isAbstract(type.getModifiers());
  }

  /** Initialises it too, since what an initialiser does is not charged to the first caller. */
  private Stream<Class<?>> load(String name) {
    try {
      return Stream.of(Class.forName(name, true, loader));
    } catch (ClassNotFoundException | LinkageError e) {
      return Stream.of();
    }
  }
}
