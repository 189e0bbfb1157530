/* For prove.py only. Qt asks Windows.UI.ViewManagement.UISettings for the accent colour and aborts
   without it, as under Wine 8. This one object stands in for the class, its factory and IUISettings3. */
#include <windows.h>

static void *object;

static HRESULT query(void *self, const GUID *id, void **result) {
  const DWORD unknown = 0, inspectable = 0xAF86E2E0, factory = 0x35, settings = 0x85361600, colours = 0x03021BE4;
  DWORD kind = id->Data1;
  BOOL known = kind == unknown || kind == inspectable || kind == factory || kind == settings || kind == colours;
  *result = known ? self : NULL;
  return known ? S_OK : E_NOINTERFACE;
}

static ULONG count(void *self) { return 1; }

static HRESULT absent(void *self) { return E_NOTIMPL; }

/* The seventh method is ActivateInstance(result) on a factory and GetColorValue(kind, colour) on settings. */
static HRESULT seventh(void *self, void **result_or_kind, DWORD *colour) {
  const DWORD white = 0xFFFFFFFF, black = 0x000000FF, blue = 0xD77800FF;
  if (self == &object) {
    static void *instance;
    instance = object;
    *result_or_kind = &instance;
  } else {
    int kind = (int)(INT_PTR)result_or_kind;
    *colour = kind == 0 ? white : kind == 1 ? black : blue;
  }
  return S_OK;
}

__declspec(dllexport) HRESULT DllGetActivationFactory(void *name, void **factory) {
  static void *methods[] = {query, count, count, absent, absent, absent, seventh, absent, absent};
  object = methods;
  *factory = &object;
  return S_OK;
}
