package dev.weir.engines.template;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.template.functions.Budget;
import dev.weir.engines.template.functions.Context;
import dev.weir.engines.template.syntax.Expr;
import dev.weir.engines.template.syntax.Template;
import dev.weir.engines.template.value.GoError;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One call of a template: where it has got to, who called it, and the calls it makes. */
final class Frame implements Context {
  private static final int CALLERS_SHOWN = 12;

  private final Render render;
  private final TemplateSet set;
  private final Template template;
  private final @Nullable Frame caller;
  private final int depth;
  private int offset;

  Frame(Render render, TemplateSet set, Template template, @Nullable Frame caller) {
    this.render = render;
    this.set = set;
    this.template = template;
    this.caller = caller;
    this.depth = caller == null ? 0 : caller.depth + 1;
  }

  void run(@Nullable Object dot, StringBuilder out) {
    try {
      new Interpreter(this, dot, out).run(template.body(), dot);
    } catch (GoError e) {
      throw withCallers(location() + ": " + e.getMessage(), caller);
    }
  }

  /** Notes the place that an error would be reported at. */
  void reach(int sourceOffset) {
    offset = sourceOffset;
  }

  String textOf(Expr expr) {
    return textOf(expr.start(), expr.end());
  }

  String textOf(int start, int end) {
    return template.source().text().substring(start, end).strip();
  }

  @Nullable Object rootData() {
    return render.data();
  }

  void invoke(String name, @Nullable Object dot, StringBuilder out) {
    call(new Frame(render, set, set.get(name), this), dot, out);
  }

  private void call(Frame callee, @Nullable Object dot, StringBuilder out) {
    budget().checkDepth(callee.depth);
    if (callee.depth == DeepStack.NEEDED_FROM_DEPTH) {
      DeepStack.run(() -> callee.run(dot, out));
    } else {
      callee.run(dot, out);
    }
  }

  @Override
  public String include(String name, @Nullable Object dot) {
    StringBuilder out = new StringBuilder();
    invoke(name, dot, out);
    return out.toString();
  }

  @Override
  public String tpl(String text, @Nullable Object dot) {
    if (!text.contains("{{")) {
      return Render.withoutNoValue(text);
    }
    TemplateFile file;
    try {
      file = render.parseText(text);
    } catch (WeirException e) {
      throw withCallers(WeirException.messageOf(e), this);
    }
    TemplateSet visible = file.templates().size() == 1 ? set : set.with(file);
    Template body = requireNonNull(file.templates().get(file.name()));
    StringBuilder out = new StringBuilder();
    call(new Frame(render, visible, body, this), dot, out);
    return Render.withoutNoValue(out.toString());
  }

  private Location location() {
    return template.source().locate(offset);
  }

  /** Of a long chain, the innermost callers and the file at which it began. */
  private static WeirException withCallers(String message, @Nullable Frame innermost) {
    StringBuilder text = new StringBuilder(message);
    int count = 0;
    for (Frame frame = innermost; frame != null; frame = frame.caller) {
      if (++count <= CALLERS_SHOWN || frame.depth == 0) {
        text.append("\n  included from ").append(frame.location());
      } else if (count == CALLERS_SHOWN + 1) {
        text.append("\n  ... ").append(frame.depth).append(" more");
      }
    }
    return new WeirException(text.toString());
  }

  @Override
  public Budget budget() {
    return render.budget();
  }

  @Override
  public Instant now() {
    return render.now();
  }

  @Override
  public RandomGenerator random() {
    return render.random();
  }

  @Override
  public List<String> draw(
      Supplier<List<String>> call, Optional<Duration> lifetime, Supplier<List<String>> fresh) {
    return render.draw(() -> new Draw(call.get(), lifetime), fresh);
  }

  @Override
  public Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name) {
    try {
      return render.lookup(apiVersion, kind, namespace, name);
    } catch (WeirException e) {
      throw new GoError(WeirException.messageOf(e));
    }
  }
}
