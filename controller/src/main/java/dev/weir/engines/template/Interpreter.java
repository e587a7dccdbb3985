package dev.weir.engines.template;

import dev.weir.engines.template.format.Printer;
import dev.weir.engines.template.syntax.Expr.Pipeline;
import dev.weir.engines.template.syntax.Statement;
import dev.weir.engines.template.syntax.Statement.Jump;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoInt;
import dev.weir.engines.template.value.GoList;
import dev.weir.engines.template.value.GoMap;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Truth;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one template call. */
final class Interpreter {
  private final Frame frame;
  private final Variables variables;
  private final Evaluator evaluator;
  private final StringBuilder out;

  Interpreter(Frame frame, @Nullable Object dollar, StringBuilder out) {
    this.frame = frame;
    this.variables = new Variables(dollar);
    this.evaluator = new Evaluator(frame, variables);
    this.out = out;
  }

  /** Returns the {@code break} or {@code continue} that cut the statements short, if one did. */
  @Nullable Jump run(List<Statement> statements, @Nullable Object dot) {
    for (int i = 0; i < statements.size(); i++) {
      Jump jump = null;
      switch (statements.get(i)) {
        case Statement.Text text -> write(text.text());
        case Statement.Action action -> print(action.pipeline(), dot);
        case Statement.Branch branch -> jump = branch(branch, dot);
        case Statement.Range range -> jump = range(range, dot);
        case Statement.Invoke invoke -> invoke(invoke, dot);
        case Jump taken -> jump = taken;
      }
      if (jump != null) {
        return jump;
      }
    }
    return null;
  }

  private void write(String text) {
    frame.budget().checkWritten(out.length(), text.length());
    out.append(text);
  }

  private void print(Pipeline pipeline, @Nullable Object dot) {
    if (!pipeline.variables().isEmpty()) {
      evaluator.unread(pipeline, dot);
      return;
    }
    Object value = evaluator.pipeline(pipeline, dot);
    if (value instanceof String text) {
      write(text);
    } else {
      frame.budget().checkWhole(value);
      write(Printer.action(value));
    }
  }

  private @Nullable Jump branch(Statement.Branch branch, @Nullable Object dot) {
    int scope = variables.openScope();
    Object value = evaluator.pipeline(branch.condition(), dot);
    Jump jump =
        Truth.of(value)
            ? run(branch.then(), branch.movesDot() ? value : dot)
            : run(branch.otherwise(), dot);
    variables.closeScope(scope);
    return jump;
  }

  private void invoke(Statement.Invoke invoke, @Nullable Object dot) {
    Object argument = invoke.argument() == null ? null : evaluator.pipeline(invoke.argument(), dot);
    frame.reach(invoke.start());
    frame.invoke(invoke.name(), argument, out);
  }

  /** What a range walks over, by position. */
  private record Rounds(long count, LongFunction<Object> key, LongFunction<Object> element) {}

  private @Nullable Jump range(Statement.Range range, @Nullable Object dot) {
    int scope = variables.openScope();
    Rounds rounds = rounds(range.pipeline(), evaluator.pipeline(range.pipeline(), dot));
    List<String> names = range.pipeline().variables();
    int bodyScope = variables.openScope();
    for (long i = 0; i < rounds.count(); i++) {
      frame.reach(range.pipeline().start());
      frame.budget().tick();
      Object element = rounds.element().apply(i);
      if (names.size() == 2) {
        variables.assign(names.getFirst(), rounds.key().apply(i));
      }
      if (!names.isEmpty()) {
        variables.assign(names.getLast(), element);
      }
      Jump jump = run(range.body(), element);
      variables.closeScope(bodyScope);
      if (jump == Jump.BREAK) {
        break;
      }
    }
    Jump jump = rounds.count() > 0 ? null : run(range.otherwise(), dot);
    variables.closeScope(scope);
    // In Go a break in the else of a range ends that range, and a continue goes to the outer one.
    return jump == Jump.CONTINUE ? jump : null;
  }

  private Rounds rounds(Pipeline pipeline, @Nullable Object value) {
    boolean keyed = pipeline.variables().size() == 2;
    return switch (value) {
      case null -> new Rounds(0, GoInt::of, GoInt::of);
      case GoList list -> new Rounds(list.size(), GoInt::of, i -> Absent.ifNil(list.get((int) i)));
      case GoMap map -> entries(map);
      case byte[] bytes -> rounds(pipeline, GoList.ofBytes(bytes));
      case GoInt n when !keyed -> new Rounds(n.value(), GoInt::of, i -> new GoInt(i, n.type()));
      case Long count when !keyed -> new Rounds(count, GoInt::of, Long::valueOf);
      default -> {
        frame.reach(pipeline.start());
        throw new GoError(
            "range can't iterate over a value of type %s in <%s>"
                .formatted(GoType.typeOf(value), frame.textOf(pipeline)));
      }
    };
  }

  /** The entries as they are now: the body may change the map. */
  private static Rounds entries(GoMap map) {
    List<String> keys = map.sortedKeys();
    List<Object> values = new ArrayList<>(keys.size());
    for (String key : keys) {
      values.add(Absent.ifNil(map.get(key)));
    }
    return new Rounds(keys.size(), i -> keys.get((int) i), i -> values.get((int) i));
  }
}
