/* A linker script, in place of one of a vendor's libraries. The path starts at this file. */
INPUT(@to_lib@/libwarplab.so)
