import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;

/**
 * Rewrites the Java 5 class files under a folder as Java 8's, with the same code. The folder must be
 * on the class path. The JVM caches no class that lacks stack maps, which Java 5 did not have.
 */
void main(String[] folder) throws IOException {
  ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
  ClassTransform raise =
      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
          .andThen(ClassTransform.endHandler(out -> out.withVersion(ClassFile.JAVA_8_VERSION, 0)));
  try (Stream<Path> files = Files.walk(Path.of(folder[0]))) {
    for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
      ClassModel model = format.parse(file);
      if (model.majorVersion() < ClassFile.JAVA_6_VERSION) {
        byte[] bytes = format.transformClass(model, raise);
        for (VerifyError error : format.verify(bytes)) {
          throw error;
        }
        Files.write(file, bytes);
      }
    }
  }
}
