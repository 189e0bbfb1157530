/* For prove.py only. Qt asks mscms.dll for each screen's colour profile, and Wine 8 aborts in one of its
   functions, which leaves Qt without a screen. Here there is no profile. */
__declspec(dllexport) void *OpenColorProfileW(void) { return 0; }
__declspec(dllexport) void *WcsCreateIccProfile(void) { return 0; }
__declspec(dllexport) int GetColorProfileFromHandle(void) { return 0; }
__declspec(dllexport) int CloseColorProfile(void) { return 0; }
