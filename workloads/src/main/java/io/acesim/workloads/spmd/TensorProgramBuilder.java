package io.acesim.workloads.spmd;

import io.acesim.core.DataType;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds a {@link TensorProgram}. The shapes and layouts of written steps are worked out, and one
 * that does not fit throws an {@link InputException}. Models and passes give them themselves.
 */
public final class TensorProgramBuilder {
  private static final int STATEMENT_LIMIT = 2000;
  private static final Pattern SLICED = Pattern.compile("sliced\\s*\\(\\s*(\\d{1,3})\\s*\\)");

  private final Mesh mesh;
  private final MeshAxis layouts;
  private final Map<String, List<Tensor>> parameters = new LinkedHashMap<>();
  private final Map<String, Statement> statements = new LinkedHashMap<>();
  private final Map<String, String> outputs = new LinkedHashMap<>();
  private final Map<String, String> updates = new LinkedHashMap<>();

  private StepPhase phase = StepPhase.FORWARD;

  TensorProgramBuilder(Mesh mesh, MeshAxis layouts) {
    this.mesh = mesh;
    this.layouts = layouts;
  }

  TensorProgramBuilder(TensorProgram start) {
    this(start.mesh(), start.layouts());
    statements.putAll(start.statements());
    start.parameters().forEach((layer, own) -> parameters.put(layer, new ArrayList<>(own)));
    outputs.putAll(start.outputs());
  }

  /**
   * An input of the first stage; its layout is {@code local}, {@code replicated} or {@code
   * sliced(D)}.
   */
  public TensorProgramBuilder input(String name, String layout, DataType type, long... shape) {
    return input(
        new Tensor(name, Arrays.stream(shape).boxed().toList(), type, layout(layout)), 0, false);
  }

  /** A replicated input that nothing outside the program needs whole. */
  public TensorProgramBuilder state(String name, DataType type, long... shape) {
    return input(
        new Tensor(name, Arrays.stream(shape).boxed().toList(), type, new Layout.Replicated()),
        0,
        true);
  }

  /** Internal: an input of any stage. */
  public TensorProgramBuilder input(Tensor tensor, int stage, boolean sliceable) {
    requireRoomFor(tensor.name());
    statements.put(tensor.name(), LayoutRules.input(tensor, stage, sliceable, mesh.size(layouts)));
    return this;
  }

  /**
   * A tensor made by one kernel or collective, such as {@code relu(x + b)} or {@code
   * all_reduce(x)}.
   */
  public TensorProgramBuilder step(String name, String text) {
    return add(name, CallParser.parse(text, statements.size()));
  }

  /** Internal: a written step that has been parsed already. */
  public TensorProgramBuilder add(String name, Call call) {
    requireRoomFor(name);
    statements.put(
        name,
        LayoutRules.apply(
            name, call, call.operands().stream().map(this::get).toList(), mesh.size(layouts)));
    return this;
  }

  /** Internal: puts the statements that models and passes add from now on in this phase. */
  public TensorProgramBuilder phase(StepPhase next) {
    phase = next;
    return this;
  }

  /** Internal: adds a statement, with a number after its action if that is taken. */
  public void add(Statement step) {
    Statement added =
        step.named(step.layer(), distinct(step.layer(), step.action()))
            .with(Binding.on(step.stage(), phase));
    statements.put(added.name(), added);
  }

  /**
   * Internal: adds a step whose result is {@code like} but for its name, and returns that result.
   */
  public Tensor apply(
      String layer, String action, Operator operator, List<Tensor> inputs, Tensor like) {
    Tensor result = like.as(nameFor(layer, action), like.layout());
    add(new Statement(layer, action, operator, inputs, List.of(result)));
    return result;
  }

  /** Internal: the name that the next statement of this action will have. */
  public String nameFor(String layer, String action) {
    return Statement.name(layer, distinct(layer, action));
  }

  /** Internal: adds the one collective that gives all of {@code tensors} another layout. */
  public List<Tensor> redistribute(
      String layer, String prefix, List<Tensor> tensors, Layout layout) {
    var operator = Redistribution.between(tensors.get(0).layout(), layout, layouts);
    String action = distinct(layer, prefix + Names.of(operator.kind()));
    List<Tensor> results =
        tensors.stream().map(each -> each.as(each.name() + "/" + action, layout)).toList();
    add(new Statement(layer, action, operator, tensors, results));
    return results;
  }

  /** Internal: the tensor in this layout, after a collective if it has another. */
  public Tensor moved(String layer, String prefix, Tensor tensor, Layout layout) {
    return tensor.layout().equals(layout)
        ? tensor
        : redistribute(layer, prefix, List.of(tensor), layout).get(0);
  }

  /** Internal: makes a tensor one of a layer's trained ones, and returns it. */
  public Tensor parameter(String layer, Tensor tensor) {
    parameters.computeIfAbsent(layer, unseen -> new ArrayList<>()).add(tensor);
    return tensor;
  }

  /** Makes a tensor one of the results. */
  public TensorProgramBuilder output(String name) {
    return output(name, name);
  }

  /** An output that is known by another name than its tensor's. */
  public TensorProgramBuilder output(String name, String tensor) {
    outputs.put(name, get(tensor).name());
    return this;
  }

  /** Overwrites an input with a tensor like it. */
  public TensorProgramBuilder update(String input, String value) {
    Statement old = get(input);
    Statement next = get(value);
    if (!(old.operator() instanceof Input)) {
      throw new InputException("only an input can be updated, and \"" + input + "\" is a step.");
    } else if (!describe(old).equals(describe(next))) {
      throw new InputException(
          "\"%s\" is %s, but its new value \"%s\" is %s."
              .formatted(input, describe(old), value, describe(next)));
    }
    updates.put(input, value);
    return this;
  }

  /** Whether there is a tensor of this name so far. */
  public boolean has(String name) {
    return statements.containsKey(name);
  }

  /** The statement of this name, or an error that suggests the nearest. */
  public Statement get(String name) {
    return find(statements, name);
  }

  /** The program, which must have an output or an update. */
  public TensorProgram build() {
    if (outputs.isEmpty() && updates.isEmpty()) {
      throw new InputException("the program has neither outputs nor updates.");
    }
    return program();
  }

  /** Internal: the program so far, with as many stages as its statements use. */
  public TensorProgram program() {
    int stages =
        Math.max(
            mesh.pp(), 1 + statements.values().stream().mapToInt(Statement::stage).max().orElse(0));
    var trained = new LinkedHashMap<String, List<Tensor>>();
    parameters.forEach((layer, own) -> trained.put(layer, List.copyOf(own)));
    return new TensorProgram(
        mesh.withStages(stages),
        layouts,
        TensorProgram.Order.DATAFLOW,
        frozen(statements),
        frozen(trained),
        frozen(outputs),
        frozen(updates),
        List.of(),
        List.of());
  }

  private String distinct(String layer, String action) {
    String free = action;
    for (int copy = 2; has(Statement.name(layer, free)); copy++) {
      free = action + "-" + copy;
    }
    return free;
  }

  private void requireRoomFor(String name) {
    if (has(name)) {
      throw new InputException("there is already a tensor \"" + name + "\".");
    } else if (statements.size() == STATEMENT_LIMIT) {
      throw new InputException("the program is over the limit of " + STATEMENT_LIMIT + " tensors.");
    }
  }

  Layout layout(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    Matcher sliced = SLICED.matcher(word);
    if (sliced.matches()) {
      return new Layout.Sliced(Integer.parseInt(sliced.group(1)), mesh.size(layouts));
    }
    return switch (word) {
      case "local" -> new Layout.Local();
      case "replicated" -> new Layout.Replicated();
      default ->
          throw new InputException(
              "\""
                  + text
                  + "\" is not a layout. Write local, replicated or sliced(D), with dimension D counted from 0.");
    };
  }

  static Statement find(Map<String, Statement> statements, String name) {
    Statement statement = statements.get(name);
    if (statement == null) {
      throw new InputException(
          "no tensor so far is called \""
              + name
              + "\". "
              + Names.suggest(name, statements.keySet()));
    }
    return statement;
  }

  private static String describe(Statement statement) {
    Tensor tensor = statement.result();
    return "%s %s %s in stage %s"
        .formatted(
            tensor.shape(),
            Names.of(tensor.type()),
            LayoutRules.describe(tensor.layout()),
            statement.stage());
  }

  private static <T> Map<String, T> frozen(Map<String, T> map) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }
}
