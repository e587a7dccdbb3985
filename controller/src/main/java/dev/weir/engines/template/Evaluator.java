package dev.weir.engines.template;

import dev.weir.engines.template.functions.Library;
import dev.weir.engines.template.syntax.Expr;
import dev.weir.engines.template.syntax.Expr.Command;
import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.Deferred;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoFunction;
import dev.weir.engines.template.value.GoMap;
import dev.weir.engines.template.value.GoStruct;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Truth;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the values of the expressions of one template call. */
final class Evaluator {
  private final Frame frame;
  private final Variables variables;

  /** The result of one command on its way to be the last argument of the next. */
  private record Piped(@Nullable Object value, Command from) {}

  Evaluator(Frame frame, Variables variables) {
    this.frame = frame;
    this.variables = variables;
  }

  @Nullable Object pipeline(Expr.Pipeline pipeline, @Nullable Object dot) {
    return Deferred.read(unread(pipeline, dot));
  }

  /** The value may be {@link Deferred}, as may that of every private method here. */
  @Nullable Object unread(Expr.Pipeline pipeline, @Nullable Object dot) {
    Object value = null;
    List<Command> commands = pipeline.commands();
    for (int i = 0; i < commands.size(); i++) {
      Command command = commands.get(i);
      Piped input = i == 0 ? null : new Piped(value, commands.get(i - 1));
      value = Absent.toNil(command(command.head(), command.arguments(), input, dot));
    }
    for (int i = 0; i < pipeline.variables().size(); i++) {
      if (pipeline.assigns()) {
        variables.assign(pipeline.variables().get(i), value);
      } else {
        variables.declare(pipeline.variables().get(i), value);
      }
    }
    return value;
  }

  private @Nullable Object operand(Expr expr, @Nullable Object dot) {
    return expr instanceof Expr.Nil ? Absent.ELEMENT : command(expr, List.of(), null, dot);
  }

  private @Nullable Object command(
      Expr head, List<Expr> arguments, @Nullable Piped input, @Nullable Object dot) {
    frame.reach(head.start());
    return switch (head) {
      case Expr.Chain chain -> chain(chain, arguments, input, dot);
      case Expr.Function function -> function(function, arguments, input, dot);
      case Expr _ when !arguments.isEmpty() || input != null ->
          throw new GoError("can't give argument to non-function " + frame.textOf(head));
      case Expr.Constant constant -> constant.value();
      case Expr.Dot _ -> dot;
      case Expr.Variable variable -> variables.get(variable.name());
      case Expr.Pipeline pipeline -> unread(pipeline, dot);
      case Expr.Numeral number when number.value() != null -> number.value();
      case Expr.Numeral _ -> throw new GoError(frame.textOf(head) + " overflows int");
      case Expr.Nil _ -> throw new GoError("nil is not a command");
    };
  }

  private @Nullable Object chain(
      Expr.Chain chain, List<Expr> arguments, @Nullable Piped input, @Nullable Object dot) {
    Object value = operand(chain.receiver(), dot);
    Object holder = null;
    int last = chain.names().size() - 1;
    for (int i = 0; i <= last && value != null; i++) {
      if (value == Absent.ELEMENT) {
        throw new GoError(ChainFaults.nil(frame, chain, i, holder));
      }
      value = value instanceof Deferred deferred ? deferred.text() : value;
      String name = chain.names().get(i);
      GoFunction<Object> method = GoType.typeOf(value).method(name);
      Object receiver = value;
      if (method == null) {
        value = field(chain, i, receiver);
        if (i == last && (!arguments.isEmpty() || input != null)) {
          throw new GoError(frame.textOf(chain) + " is not a method but has arguments");
        }
      } else if (i == last) {
        value = call(chain, name, method, receiver, bind(name, method, arguments, input, dot));
      } else {
        value = call(chain, name, method, receiver, bind(name, method, List.of(), null, dot));
      }
      holder = receiver;
    }
    return value;
  }

  private Object field(Expr.Chain chain, int index, Object receiver) {
    String name = chain.names().get(index);
    if (receiver instanceof GoMap map) {
      Object value = map.get(name);
      return value != null ? value : Absent.ifNil(map.type().element().zero());
    }
    if (receiver instanceof GoStruct struct) {
      Deferred deferred = struct.deferredField(name);
      if (deferred != null) {
        return deferred;
      }
      for (GoStruct.Field field : struct.fields()) {
        if (field.name().equals(name)) {
          return Absent.ifNil(field.value());
        }
      }
    }
    throw new GoError(ChainFaults.noSuchField(frame, chain, index, receiver));
  }

  private @Nullable Object function(
      Expr.Function head, List<Expr> arguments, @Nullable Piped input, @Nullable Object dot) {
    String name = head.name();
    if (!arguments.isEmpty() && (name.equals("and") || name.equals("or"))) {
      return firstThatIs(name.equals("or"), arguments, input, dot);
    }
    var function = Library.get(name);
    return call(head, name, function, frame, bind(name, function, arguments, input, dot));
  }

  /** {@code and} and {@code or} leave the arguments after the deciding one unevaluated. */
  private @Nullable Object firstThatIs(
      boolean wanted, List<Expr> arguments, @Nullable Piped input, @Nullable Object dot) {
    Object value = null;
    for (int i = 0; i < arguments.size(); i++) {
      value = Absent.toNil(Deferred.read(operand(arguments.get(i), dot)));
      if (Truth.of(value) == wanted) {
        return value;
      }
    }
    return input == null ? value : input.value();
  }

  private Args bind(
      String name,
      GoFunction<?> function,
      List<Expr> arguments,
      @Nullable Piped input,
      @Nullable Object dot) {
    int count = arguments.size() + (input == null ? 0 : 1);
    Parameters.checkCount(name, function, count);
    @Nullable Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      GoType type = Parameters.typeAt(function, i);
      Piped piped = i < arguments.size() ? null : input;
      Object value = piped == null ? argument(arguments.get(i), type, dot) : piped.value();
      if (value instanceof Deferred deferred) {
        if (Library.leavesUnread(name, i)) {
          values[i] = deferred;
          continue;
        }
        value = deferred.text();
      }
      if (!Parameters.accepts(type, value)) {
        String what =
            piped == null
                ? frame.textOf(arguments.get(i))
                : frame.textOf(piped.from().head().start(), piped.from().end());
        throw new GoError(Parameters.mismatch(name, what, type, value));
      }
      values[i] = Parameters.convert(type, value);
    }
    return new Args(values);
  }

  private @Nullable Object argument(Expr source, GoType type, @Nullable Object dot) {
    if (source instanceof Expr.Nil) {
      return null;
    }
    Object typed = source instanceof Expr.Numeral number ? Parameters.typed(number, type) : null;
    return typed != null ? typed : operand(source, dot);
  }

  private <R> @Nullable Object call(
      Expr head, String name, GoFunction<R> function, R receiver, Args args) {
    frame.reach(head.start());
    Object result;
    try {
      result = function.body().call(receiver, args);
    } catch (GoError e) {
      boolean chartsOwnWords = name.equals("fail") || name.equals("required");
      throw chartsOwnWords ? e : new GoError("error calling " + name + ": " + e.getMessage());
    }
    frame.budget().checkResult(result, args);
    return result;
  }
}
