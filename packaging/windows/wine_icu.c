/* For Wine only. Qt links to Windows' own ICU, for text encodings that we never ask it for, and does not
   load without it. This stand-in knows no encoding, so Qt never has a converter to call the rest on. */
#include <stdlib.h>

#define EXPORT __declspec(dllexport)
#define UNREACHED(name) EXPORT void name(void) { abort(); }

EXPORT void *ucnv_open(const char *name, int *status) {
  const int file_access_error = 4;
  *status = file_access_error;
  return NULL;
}

EXPORT int ucnv_countAvailable(void) { return 0; }

EXPORT void ucnv_close(void *converter) {}

UNREACHED(UCNV_FROM_U_CALLBACK_SUBSTITUTE)
UNREACHED(UCNV_TO_U_CALLBACK_SUBSTITUTE)
UNREACHED(ucnv_cbFromUWriteUChars)
UNREACHED(ucnv_cbToUWriteUChars)
UNREACHED(ucnv_fromUCountPending)
UNREACHED(ucnv_fromUnicode)
UNREACHED(ucnv_getAvailableName)
UNREACHED(ucnv_getFromUCallBack)
UNREACHED(ucnv_getMaxCharSize)
UNREACHED(ucnv_getName)
UNREACHED(ucnv_getStandardName)
UNREACHED(ucnv_getToUCallBack)
UNREACHED(ucnv_reset)
UNREACHED(ucnv_setFromUCallBack)
UNREACHED(ucnv_setToUCallBack)
UNREACHED(ucnv_toUCountPending)
UNREACHED(ucnv_toUnicode)
