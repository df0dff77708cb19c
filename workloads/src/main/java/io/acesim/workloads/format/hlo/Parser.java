package io.acesim.workloads.format.hlo;

import io.acesim.core.input.Origin;
import io.acesim.workloads.format.CharScanner;
import io.acesim.workloads.format.OperationBudget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads HLO text in one pass, keeping only what bears on cost and order. */
final class Parser {
  private static final int LITERAL_LIMIT = 32;
  private static final Set<String> TABLES =
      Set.of("FileNames", "FunctionNames", "FileLocations", "StackFrames");
  private static final Set<String> KEPT =
      Set.of(
          """
          is_scheduled num_partitions replica_count calls to_apply select condition body \
          branch_computations true_computation false_computation control-predecessors index \
          direction backend_config custom_call_target lhs_contracting_dims lhs_batch_dims window \
          dim_labels feature_group_count batch_group_count replica_groups device_ids channel_id \
          use_global_device_ids source_target_pairs frontend_attributes is_host_transfer \
          operand_precision algorithm sharding"""
              .split(" ", -1));

  private final Lexer lexer;
  private final OperationBudget budget = new OperationBudget();

  /** Whether operands are known only by the shapes written before them, as in a profile. */
  private final boolean lone;

  private Parser(CharScanner text, boolean lone) {
    this.lexer = new Lexer(text);
    this.lone = lone;
  }

  static HloModule module(CharScanner text) throws IOException {
    return new Parser(text, false).module();
  }

  /** One instruction, out of its computation. */
  static HloInstruction loneInstruction(CharScanner text) throws IOException {
    var parser = new Parser(text, true);
    return parser.instruction(parser.lexer.word("an instruction"), Map.of());
  }

  private HloModule module() throws IOException {
    Map<String, String> header = Map.of();
    var computations = new LinkedHashMap<String, HloComputation>();
    HloComputation entry = null;
    HloComputation last = null;
    while (lexer.peek() != CharScanner.END) {
      Origin origin = lexer.origin();
      String word = lexer.word("a computation");
      if (word.equals("HloModule") && last == null) {
        lexer.word("the module's name");
        header = attributes();
      } else if (word.equals("HloModule")) {
        throw origin.error("a second module starts here. Give each a file of its own.");
      } else if (TABLES.contains(word)) {
        lexer.skipTable();
      } else {
        boolean isEntry = word.equals("ENTRY");
        last = computation(isEntry ? lexer.word("the computation's name") : word);
        if (computations.put(last.name(), last) != null) {
          throw origin.error("computation \"" + last.name() + "\" is defined twice.");
        } else if (isEntry && entry != null) {
          throw origin.error("computation \"" + last.name() + "\" is a second ENTRY.");
        }
        entry = isEntry ? last : entry;
      }
    }
    if (last == null) {
      throw lexer.origin().error("the module has no computation. Is it cut short?");
    } else if (entry == null && header.containsKey(HloModule.ENTRY_LAYOUT)) {
      throw lexer.origin().error("the dump has no ENTRY computation. Is it cut short?");
    }
    return new HloModule(header, computations, entry == null ? last : entry, entry != null);
  }

  private HloComputation computation(String name) throws IOException {
    if (lexer.skip('(')) {
      lexer.enclosed(0);
      lexer.expect('-', "and \">\" before the result's shape");
      lexer.expect('>', "before the result's shape");
      lexer.shape();
    }
    lexer.expect('{', "to open computation \"" + name + "\"");
    var byName = new HashMap<String, HloInstruction>();
    var instructions = new ArrayList<HloInstruction>();
    HloInstruction root = null;
    while (!lexer.skip('}')) {
      String word = lexer.word("an instruction or \"}\"");
      boolean isRoot = word.equals("ROOT");
      HloInstruction next = instruction(isRoot ? lexer.word("an instruction") : word, byName);
      if (byName.put(next.name(), next) != null) {
        throw next.error("has the name of an earlier instruction.");
      }
      instructions.add(next);
      root = isRoot ? next : root;
    }
    if (instructions.isEmpty()) {
      throw lexer.origin().error("computation \"" + name + "\" is empty.");
    }
    attributes();
    return new HloComputation(
        name, instructions, root == null ? instructions.get(instructions.size() - 1) : root);
  }

  private HloInstruction instruction(String name, Map<String, HloInstruction> earlier)
      throws IOException {
    Origin origin = lexer.origin();
    if (!lexer.skip('=')) {
      lexer.expect('=', "after \"" + name + "\"");
    }
    HloShape shape = lexer.shape();
    String opcode = lexer.pooled(lexer.word("an opcode"));
    lexer.expect('(', "after the opcode");
    String literal = "";
    var operands = new ArrayList<HloInstruction>(2);
    if (opcode.equals("constant") || opcode.equals("parameter")) {
      literal = lexer.pooled(lexer.enclosed(LITERAL_LIMIT));
    } else {
      while (!lexer.skip(')')) {
        if (!operands.isEmpty()) {
          lexer.expect(',', "or \")\" after an operand");
        }
        operands.add(operand(name, earlier));
      }
    }
    Map<String, String> attributes = attributes();
    String predecessors = lone ? null : attributes.get("control-predecessors");
    List<HloInstruction> controls =
        predecessors == null
            ? List.of()
            : Stream.of(predecessors.split("[{},%\\s]+", -1))
                .filter(each -> !each.isEmpty())
                .map(each -> find(each, name, earlier))
                .toList();
    budget.take(1 + OperationBudget.NUMBER * operands.size(), origin);
    return new HloInstruction(
        earlier.size(),
        name,
        shape,
        opcode,
        List.copyOf(operands),
        controls,
        attributes,
        literal,
        origin);
  }

  private HloInstruction operand(String user, Map<String, HloInstruction> earlier)
      throws IOException {
    HloShape written = lexer.peek() == '(' ? lexer.shape() : null;
    String name = lexer.word("an operand");
    if (lexer.atDimensions()) {
      written = lexer.array(name);
      name = lexer.word("an operand");
    }
    return lone && written != null
        ? new HloInstruction(
            0, name, written, "parameter", List.of(), List.of(), Map.of(), "0", lexer.origin())
        : find(name, user, earlier);
  }

  private HloInstruction find(String name, String user, Map<String, HloInstruction> earlier) {
    HloInstruction found = earlier.get(name);
    if (found == null) {
      throw lexer
          .origin()
          .error(
              "\"%s\" depends on \"%s\", which is not defined above it in its computation."
                  .formatted(user, name));
    }
    return found;
  }

  private Map<String, String> attributes() throws IOException {
    var attributes = new HashMap<String, String>(4);
    while (lexer.skip(',')) {
      String key = lexer.word("an attribute");
      lexer.expect('=', "after an attribute's name");
      boolean kept = KEPT.contains(key);
      String value = lexer.value(kept);
      if (kept || key.equals(HloModule.ENTRY_LAYOUT)) {
        attributes.put(lexer.pooled(key), lexer.pooled(value));
      }
    }
    return Map.copyOf(attributes);
  }
}
