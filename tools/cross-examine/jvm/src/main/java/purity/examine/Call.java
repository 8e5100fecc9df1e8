package purity.examine;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Optional;

/** A method, with a receiver and arguments for it. */
record Call(Method method, Object receiver, Object[] arguments) {
  /** What was returned or thrown. */
  record Result(boolean returned, Object value) {}

  /** Empty if no receiver can be made that would run this very method. */
  static Optional<Call> of(Method method, Generator generator) {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    Object receiver = isStatic ? null : generator.receiver(method.getDeclaringClass());
    Object[] arguments = generator.values(method.getGenericParameterTypes());
    return isStatic || receiver != null && !overrides(receiver.getClass(), method)
        ? Optional.of(new Call(method, receiver, arguments))
        : Optional.empty();
  }

  private static boolean overrides(Class<?> type, Method method) {
    if (type == null || type == method.getDeclaringClass()) {
      return false;
    }
    try {
      type.getDeclaredMethod(method.getName(), method.getParameterTypes());
      return true;
    } catch (NoSuchMethodException e) {
      return overrides(type.getSuperclass(), method)
          || Arrays.stream(type.getInterfaces())
              .filter(method.getDeclaringClass()::isAssignableFrom)
              .anyMatch(inherited -> overrides(inherited, method));
    }
  }

  Object[] inputs() {
    return new Object[] {receiver, arguments};
  }

  Result make() {
    try {
      return new Result(true, method.invoke(receiver, arguments));
    } catch (InvocationTargetException e) {
      return new Result(false, e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
