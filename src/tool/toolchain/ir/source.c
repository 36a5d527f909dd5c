// From a value of the module back to the source: its place, its name, and a diagnostic there.
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/demangle.h"
#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

bool ir_is_library_file(const char *path) {
  return pattern_matches(IR_CXX_LIBRARY " /usr/include/* /usr/lib/* /usr/local/include/* "
                                        "*/sysroot/usr/include/* */share/warplab/include/* "
                                        "*/warplab/toolkit/* */cccl/*",
                         path);
}

// Clang cuts off what a path shares with the working folder, and keeps that as the directory.
IrPlace ir_place(const Ir *ir, LLVMValueRef value) {
  unsigned folder_bytes = 0, name_bytes = 0;
  const char *folder = LLVMGetDebugLocDirectory(value, &folder_bytes);
  const char *name = LLVMGetDebugLocFilename(value, &name_bytes);
  if (!name_bytes) return (IrPlace){0};
  char *path = arena_string(ir->arena, name, name_bytes);
  if (*path != '/') path = arena_format(ir->arena, "%.*s/%s", (int)folder_bytes, folder, path);
  return (IrPlace){path, LLVMGetDebugLocLine(value),
                   LLVMIsAInstruction(value) ? LLVMGetDebugLocColumn(value) : 0};
}

// This is asked of every function, and a program with Thrust has tens of thousands.
bool ir_is_users(const Ir *ir, LLVMValueRef value) {
  unsigned bytes = 0;
  const char *name = LLVMGetDebugLocFilename(value, &bytes);
  if (!bytes) return false;
  bool **known = (bool **)map_slot(ir->users_files, name, bytes);
  if (!*known) {
    *known = ARENA_NEW(ir->arena, bool, 1);
    **known = !ir_is_library_file(ir_place(ir, value).file);
  }
  return **known;
}

const char *ir_source_name(const Ir *ir, LLVMValueRef global) {
  enum { NAME_OPERAND = 2 };
  LLVMMetadataRef described = LLVMIsAFunction(global) ? LLVMGetSubprogram(global) : NULL;
  if (!described)
    return (LLVMIsAFunction(global) ? demangle_function : demangle_variable)(ir->arena,
                                                                             ir_name(global));
  LLVMValueRef node = LLVMMetadataAsValue(ir->context, described);
  LLVMValueRef *operands = ARENA_NEW(ir->arena, LLVMValueRef, LLVMGetMDNodeNumOperands(node));
  LLVMGetMDNodeOperands(node, operands);
  unsigned length = 0;
  const char *name = operands[NAME_OPERAND] ? LLVMGetMDString(operands[NAME_OPERAND], &length) : "";
  return arena_string(ir->arena, name, length);
}

// #line can name any file, and one such as /dev/zero has no end.
const char *ir_source_line(const Ir *ir, IrPlace place) {
  struct stat status;
  const char **whole = (const char **)map_slot(ir->sources, place.file, strlen(place.file));
  if (!*whole && stat(place.file, &status) == 0 && S_ISREG(status.st_mode))
    *whole = file_read(ir->arena, place.file, NULL, NULL);
  const char *text = *whole;
  for (unsigned line = 1; text && line < place.line; line++)
    if ((text = strchr(text, '\n'))) text++;
  return text ? arena_string(ir->arena, text, strcspn(text, "\r\n")) : "";
}

// As clang would name it, which is by a relative path only if the source was.
static const char *shown_path(const Ir *ir, const char *path) {
  size_t length;
  char *folder = get_current_dir_name();
  const char *here = path_join(ir->arena, folder ? folder : ".", "");
  free(folder);
  bool is_relative = *LLVMGetSourceFileName(ir->module, &length) != '/';
  return is_relative && text_starts_with(path, here) ? path + strlen(here) : path;
}

void ir_diagnose(const Ir *ir, IrPlace place, const char *severity, const char *text) {
  const char *line = ir_source_line(ir, place);
  if (!place.column) place.column = 1 + (unsigned)strspn(line, " \t");
  int headline = (int)strcspn(text, "\n");
  fprintf(stderr, "%s:%u:%u: %s: %.*s\n%5u | %s\n      | ", shown_path(ir, place.file), place.line,
          place.column, severity, headline, text, place.line, line);
  for (unsigned i = 0; i + 1 < place.column && line[i]; i++)
    fputc(line[i] == '\t' ? '\t' : ' ', stderr);
  fprintf(stderr, "^%s\n", text + headline);
}
