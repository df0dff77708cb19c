package io.acesim.workloads.paragraph;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.acesim.core.input.TextFiles;
import io.acesim.workloads.format.trace.Protobuf;

/** The message types of a ParaGraph file. */
record Schema(Descriptor graph, Descriptor subroutine, Descriptor instruction, Descriptor group) {
  private static final String SOURCE =
      TextFiles.bundled(Schema.class, "schema.txtpb").orElseThrow();

  static final Schema TEXT = of(SOURCE);

  /** The same on the wire, but instructions stay bytes, so that one is decoded at a time. */
  static final Schema BINARY = of(SOURCE.replace("type_name: \"Instruction\"", "type: TYPE_BYTES"));

  private static Schema of(String source) {
    FileDescriptor file = Protobuf.schema(source);
    return new Schema(
        file.findMessageTypeByName("Graph"),
        file.findMessageTypeByName("Subroutine"),
        file.findMessageTypeByName("Instruction"),
        file.findMessageTypeByName("Group"));
  }
}
