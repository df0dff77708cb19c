package io.acesim.workloads.transformer;

import io.acesim.core.input.Field;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.passes.DataParallel;
import io.acesim.workloads.pipeline.OneForwardOneBackward;
import io.acesim.workloads.pipeline.PipelinedModel;
import io.acesim.workloads.pipeline.Pipelining;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A transformer and its work apart from any parallel layout, which a search supplies. Layouts share
 * their blocks where those are alike. Safe to use from many threads.
 */
public final class TransformerJob {
  /** All that a block depends on. */
  private record BlockSettings(
      Run run, Passes passes, boolean splitsBackward, Inference inference) {}

  private static final Pipelining NO_PIPELINE =
      new Pipelining(new OneForwardOneBackward(1, 1), true);
  private static final DataParallel NO_REPLICAS = new DataParallel(0, true, 1, 0);

  private final TransformerStep any;
  private final Map<BlockSettings, TransformerStep.Parts> parts = new ConcurrentHashMap<>();

  /** {@code any} is the job under one layout. */
  public TransformerJob(TransformerStep any) {
    this.any = any;
  }

  /** Refuses a value that the workload's key of this name can never have. */
  public static void check(String name, Field value) {
    Stream.concat(RunKeys.ALL.stream(), Inference.KEYS.stream())
        .filter(key -> key.name().equals(name))
        .forEach(key -> key.type().read(value));
  }

  public int layers() {
    return any.shape().layers();
  }

  public int heads() {
    return any.shape().heads().count();
  }

  public int experts() {
    return any.shape().mixture().experts();
  }

  public int seq() {
    return any.run().seq();
  }

  public boolean trains() {
    return any.run().trains();
  }

  /** Whether it has steps of one token, which context parallelism cannot divide. */
  public boolean decodes() {
    return any.run().mode() == Run.Mode.DECODE || generates();
  }

  public boolean generates() {
    return any.run().mode() == Run.Mode.GENERATE;
  }

  /**
   * The sequences of a step, on all ranks, with these values for keys of the workload.
   *
   * @throws io.acesim.core.InputException if the model or the ranks cannot be divided so
   */
  public long sequences(Map<String, String> keys) {
    return any.reread(keys).run().sequences();
  }

  /**
   * The job's steps with these values for keys of the workload: one, or a generation's prefill and
   * its decode step at the last length, which needs most memory.
   *
   * @throws io.acesim.core.InputException if the model or the ranks cannot be divided so
   */
  public List<StepOutline> outlines(Map<String, String> keys) {
    TransformerStep step = any.reread(keys);
    if (!generates()) {
      return List.of(outline(step, 1));
    }
    Run run = step.run();
    int decodes = step.inference().outputTokens() - 1;
    return List.of(
        outline(step.inPhase(Generation.prefill(run)), 1),
        outline(step.inPhase(Generation.decode(run, run.seq() + decodes)), decodes));
  }

  private StepOutline outline(TransformerStep step, int repeats) {
    Run run = step.run();
    Mesh mesh = run.mesh();
    Pipelining pipeline = step.passes().pipeline();
    var settings =
        new BlockSettings(
            run.inOnePass(
                run.microBatch(),
                new Mesh(mesh.tp(), mesh.cp(), 1, 1, mesh.ep(), 1, mesh.expertTp()),
                run.skew()),
            step.passes().with(NO_PIPELINE).with(NO_REPLICAS),
            pipeline.schedule().splitsBackward(),
            step.inference());
    TransformerStep.Parts built = parts.computeIfAbsent(settings, unused -> step.parts());
    PipelinedModel model = pipeline.apply(built.segments(), mesh, run.microBatches());
    return new StepOutline(
        repeats,
        mesh,
        run.microBatches(),
        run.precision(),
        pipeline,
        step.replicas(),
        Pipelining.chunks(built.segments(), mesh.pp() * pipeline.schedule().chunks()),
        model.share().localBytes(),
        step.passes().host().stepPs(),
        IntStream.range(0, mesh.pp()).mapToObj(model::weights).toList(),
        step.memory(built, model));
  }
}
