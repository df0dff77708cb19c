package io.acesim.aceengine.algorithm;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Parses an MSCCL XML file, and checks all that can be checked without running it. */
final class MscclReader {
  private static final long LIMIT_BYTES = 64 << 20;
  private static final int GPU_LIMIT = 1024;
  private static final int CHUNK_LIMIT = 1 << 16;

  /** Chunks that all steps handle together, and that all buffers hold. */
  private static final int WORK_LIMIT = 1_000_000;

  private static final List<String> NESTING = List.of("algo", "gpu", "tb", "step");
  private static final Map<String, CollectiveKind> KINDS =
      new TreeMap<>(
          Map.of(
              "allreduce",
              CollectiveKind.ALL_REDUCE,
              "allgather",
              CollectiveKind.ALL_GATHER,
              "reduce_scatter",
              CollectiveKind.REDUCE_SCATTER,
              "reducescatter",
              CollectiveKind.REDUCE_SCATTER,
              "alltoall",
              CollectiveKind.ALL_TO_ALL,
              "broadcast",
              CollectiveKind.BROADCAST,
              "reduce",
              CollectiveKind.REDUCE));
  private static final MscclFile.Location UNUSED = new MscclFile.Location(MscclFile.Buffer.S, 0);

  private final Origin origin;
  private final List<MscclFile.Block> blocks = new ArrayList<>();
  private final Set<List<Integer>> seen = new HashSet<>();
  private @Nullable MscclFile file;
  private int gpu;
  private int scratchChunks;
  private long work;

  private MscclReader(Origin origin) {
    this.origin = origin;
  }

  static MscclFile read(Path path, FileGuard guard) {
    var reader = new MscclReader(Origin.of(path));
    if (path.toFile().length() > LIMIT_BYTES) {
      throw reader.origin.error("is over the limit of 64 MiB for an MSCCL file.");
    }
    String text = TextFiles.read(path, guard);
    // A declaration after blank lines is an error in XML, and says nothing that is needed.
    return reader.parse(text.replaceFirst("(?i)^(\\s*)<\\?xml[^>\\n]*>", "$1"));
  }

  private MscclFile parse(String text) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    try {
      XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(text));
      for (int depth = 0; xml.hasNext(); ) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          element(xml, depth++);
        } else if (event == XMLStreamConstants.END_ELEMENT) {
          depth--;
        } else if (event == XMLStreamConstants.DTD) {
          throw origin
              .atLine(xml.getLocation().getLineNumber())
              .error("an MSCCL file has no DOCTYPE.");
        }
      }
    } catch (XMLStreamException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", "");
      throw origin
          .atLine(e.getLocation() == null ? 0 : e.getLocation().getLineNumber())
          .error("this is not well-formed XML. " + cause);
    }
    return requireNonNull(file);
  }

  private void element(XMLStreamReader xml, int depth) {
    Origin here = origin.atLine(xml.getLocation().getLineNumber());
    String tag = xml.getLocalName();
    if (depth >= NESTING.size() || !tag.equalsIgnoreCase(NESTING.get(depth))) {
      throw here.error(
          "<%s> is out of place: elements nest as %s.".formatted(tag, String.join(", ", NESTING)));
    }
    var attributes = new HashMap<String, Node>();
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      attributes.put(
          xml.getAttributeLocalName(i).toLowerCase(Locale.ROOT),
          new Node.Scalar(xml.getAttributeValue(i).strip(), true, here));
    }
    var keys = new Field(tag, new Node.Mapping(attributes, here));
    switch (depth) {
      case 0 -> file = algorithm(keys);
      case 1 -> gpu(keys);
      case 2 -> block(keys);
      default -> instruction(keys);
    }
  }

  private MscclFile algorithm(Field keys) {
    CollectiveKind kind = requireNonNull(KINDS.get(keys.get("coll").choice(KINDS.keySet())));
    int gpus = keys.get("ngpus").integer(2, GPU_LIMIT);
    Field count = keys.get("nchunksperloop");
    int chunks = count.integer(1, Math.min(CHUNK_LIMIT, WORK_LIMIT / gpus));
    if (chunks % gpus != 0 && !kind.rooted() && kind != CollectiveKind.ALL_REDUCE) {
      throw count.error(
          "%s chunks cannot be shared equally among %s GPUs.".formatted(chunks, gpus));
    }
    boolean inPlace = number(keys, "inplace", 1) == 1;
    long maxBytes = number(keys, "maxbytes", Long.MAX_VALUE);
    return new MscclFile(
        origin,
        text(keys, "name", "unnamed"),
        kind,
        gpus,
        chunks,
        text(keys, "proto", "Simple"),
        inPlace && number(keys, "outofplace", 1) == 1 ? List.of(false, true) : List.of(inPlace),
        number(keys, "minbytes", Long.MAX_VALUE),
        maxBytes == 0 ? Long.MAX_VALUE : maxBytes,
        blocks);
  }

  private void gpu(Field keys) {
    gpu = keys.get("id").integer(0, requireNonNull(file).gpus() - 1);
    scratchChunks = (int) number(keys, "s_chunks", WORK_LIMIT);
    claim(keys, "this GPU is described twice.", gpu);
  }

  private void block(Field keys) {
    var block =
        new MscclFile.Block(
            gpu,
            keys.get("id").integer(0, CHUNK_LIMIT),
            peer(keys.get("send")),
            peer(keys.get("recv")),
            keys.get("chan").integer(0, CHUNK_LIMIT),
            new ArrayList<>());
    claim(keys, "this GPU has another block of that id.", gpu, block.id());
    if (block.sendPeer() >= 0) {
      claim(
          keys,
          "another block sends to that peer on that channel.",
          gpu,
          block.channel(),
          block.sendPeer(),
          -1);
    }
    if (block.receivePeer() >= 0) {
      claim(
          keys,
          "another block receives from that peer on that channel.",
          gpu,
          block.channel(),
          -1,
          block.receivePeer());
    }
    blocks.add(block);
  }

  private void instruction(Field keys) {
    MscclFile.Block block = blocks.get(blocks.size() - 1);
    MscclFile.Type type = keys.get("type").choice(MscclFile.Type.class);
    if (keys.get("s").integer(0, WORK_LIMIT) != block.instructions().size()) {
      throw keys.get("s").error("expected step " + block.instructions().size() + " here.");
    } else if ((type.sends() && block.sendPeer() < 0)
        || (type.receives() && block.receivePeer() < 0)) {
      throw keys.get("type").error("its block has no peer for it.");
    }

    int count = type == MscclFile.Type.NOP ? 0 : keys.get("cnt").integer(0, CHUNK_LIMIT);
    work += Math.max(1, count);
    if (work > WORK_LIMIT) {
      throw keys.error("the steps are over the limit of " + WORK_LIMIT + " chunks in all.");
    }
    int awaited = keys.find("depid").map(id -> id.integer(-1, CHUNK_LIMIT)).orElse(-1);
    block
        .instructions()
        .add(
            new MscclFile.Instruction(
                keys.node().origin().line(),
                type,
                type.reads() ? location(keys, "src", count) : UNUSED,
                type.writes() ? location(keys, "dst", count) : UNUSED,
                count,
                awaited,
                awaited < 0 ? -1 : keys.get("deps").integer(0, WORK_LIMIT)));
  }

  private MscclFile.Location location(Field keys, String prefix, int count) {
    MscclFile.Buffer buffer = keys.get(prefix + "buf").choice(MscclFile.Buffer.class);
    int length = buffer == MscclFile.Buffer.S ? scratchChunks : requireNonNull(file).length(buffer);
    Field offset = keys.get(prefix + "off");
    int first = offset.integer(0, WORK_LIMIT);
    if (first + count > length) {
      throw offset.error(
          "%s chunks from %s do not fit in buffer %s, which has %s."
              .formatted(count, first, Names.of(buffer), length));
    }
    return new MscclFile.Location(buffer, first);
  }

  private int peer(Field field) {
    int peer = field.integer(-1, requireNonNull(file).gpus() - 1);
    if (peer == gpu) {
      throw field.error("a GPU cannot be its own peer.");
    }
    return peer;
  }

  private void claim(Field keys, String otherwise, Integer... identity) {
    if (!seen.add(List.of(identity))) {
      throw keys.error(otherwise);
    }
  }

  private static long number(Field keys, String key, long most) {
    return keys.find(key).map(field -> field.whole(0, most)).orElse(0L);
  }

  private static String text(Field keys, String key, String otherwise) {
    return keys.find(key)
        .filter(field -> !field.node().plain().equals(""))
        .map(Field::text)
        .orElse(otherwise);
  }
}
