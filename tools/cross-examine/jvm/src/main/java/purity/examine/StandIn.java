package purity.examine;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/**
 * Takes the place of a callback, or of a collaborator that a framework would supply. It does
 * nothing, and gives equal results each time.
 */
final class StandIn implements InvocationHandler {
  private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString");

  private static Method lastStranger;

  private final boolean isStranger;

  private StandIn(Class<?> type, Library library) {
    isStranger =
        library.declares(type)
            && !isCallback(type)
            && !type.isAnnotation()
            && library.implementations(type).findAny().isEmpty();
  }

  /** Null unless the type is an interface that anyone may implement. */
  static Object of(Class<?> type, Library library) {
    if (!type.isInterface() || type.isSealed()) {
      return null;
    }
    Class<?>[] types = {type};
    return Proxy.newProxyInstance(type.getClassLoader(), types, new StandIn(type, library));
  }

  /** Whether a call through the type can be what a verdict's condition is about. */
  static boolean makesConditions(Class<?> type) {
    return isCallback(type) || type.isInterface() && type.getModule().isNamed();
  }

  private static boolean isCallback(Class<?> type) {
    return type.isInterface()
        && Arrays.stream(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .filter(method -> !OBJECT_METHODS.contains(method.getName()))
                .count()
            == 1;
  }

  /**
   * What was last called on an interface of the library that nothing implements. Nobody can
   * know that such a call is pure.
   */
  static Optional<Method> takeStranger() {
    Optional<Method> called = Optional.ofNullable(lastStranger);
    lastStranger = null;
    return called;
  }

  @Override
  public Object invoke(Object self, Method method, Object[] arguments) {
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> self == arguments[0];
        case "hashCode" -> 1;
        default -> "stand-in";
      };
    }
    if (isStranger && !method.isDefault()) {
      lastStranger = method;
    }
    // With true, a loop over what it holds would never end.
    Class<?> type = method.getReturnType();
    return type == boolean.class ? Boolean.FALSE : Generator.plainValue(type);
  }
}
