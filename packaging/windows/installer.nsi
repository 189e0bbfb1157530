; The per-user installer. archives.py defines VERSION, BUNDLE_FILES, ICON, KILOBYTES and ForEachSuffix.
Unicode true
; A 64-bit installer runs in a Wine without 32-bit support. NSIS for Windows makes only 32-bit ones.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
; LZMA takes several times as long to build and to install, and the size limit is met without it.
SetCompressor zlib

!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOW "$INSTDIR\stillvoice-window.exe"
!define CLASSES "Software\Classes"
!define FILE_TYPE "Stillvoice.Recording"
!define APPLICATION "${CLASSES}\Applications\stillvoice-window.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Stillvoice"

Name "Stillvoice"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Stillvoice"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation
BrandingText "Stillvoice ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "Stillvoice turns recordings into text on your own computer.$\n$\nIt is installed for you alone, and needs no administrator."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Stillvoice will be removed. Your transcripts, recordings, settings and downloaded models stay in $LOCALAPPDATA\stillvoice."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Offers Stillvoice under "Open with", and leaves the default program as it is.
!macro Offer SUFFIX
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${FILE_TYPE}" ""
  WriteRegStr HKCU "${APPLICATION}\SupportedTypes" "${SUFFIX}" ""
!macroend

!macro Withdraw SUFFIX
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "${FILE_TYPE}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

; A running program can't be opened for writing.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Stillvoice is open. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there: the user may have saved files in the same folder.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\stillvoice.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\stillvoice_app\*"
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\LICENSE.txt"
  ${EndIf}
  Delete "$INSTDIR\stillvoice.exe"
  Delete "${WINDOW}"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
  ${OrIfNot} ${AtLeastBuild} 17763 ; The oldest that Qt supports.
    MessageBox MB_ICONSTOP "Stillvoice needs 64-bit Windows 10, version 1809, or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE_FILES}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Stillvoice.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Recording"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  WriteRegStr HKCU "${APPLICATION}" FriendlyAppName "Stillvoice"
  WriteRegStr HKCU "${APPLICATION}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro ForEachSuffix Offer
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "Stillvoice"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\Stillvoice.lnk"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" Stillvoice
  !insertmacro ForEachSuffix Withdraw
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${APPLICATION}"
  !insertmacro AnnounceFileTypes
  DeleteRegKey HKCU "${UNINSTALL}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
