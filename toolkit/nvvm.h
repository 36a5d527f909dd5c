// Build files look for this header before they configure anything else. A program that includes it
// is refused by name, like any other that needs a header which the virtual GPU lacks.
#include <unsupported/nvvm.h>
