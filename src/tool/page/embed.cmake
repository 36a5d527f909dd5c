# cmake -DNAME=x -DFILES="a;b" -DOUTPUT=x.c -P embed.cmake: the files, joined, as the C string x.
set(digits "")
foreach(file ${FILES})
  file(READ ${file} more HEX)
  string(APPEND digits "${more}")
endforeach()
string(REGEX REPLACE ".." "\\\\x\\0" bytes "${digits}")
file(WRITE ${OUTPUT} "const char ${NAME}[] = \"${bytes}\";\n")
