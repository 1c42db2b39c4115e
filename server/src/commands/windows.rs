//! The calls to Windows that no library makes as a host needs them.

#![expect(unsafe_code, reason = "these are calls to Windows")]

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::ptr::{null, null_mut};

use tokio::sync::Notify;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Com::{
    COINIT_APARTMENTTHREADED, COINIT_DISABLE_OLE1DDE, CoInitializeEx,
};
use windows_sys::Win32::System::Console::GetConsoleProcessList;
use windows_sys::Win32::UI::Shell::{
    SEE_MASK_FLAG_NO_UI, SEE_MASK_NOASYNC, SHELLEXECUTEINFOW, ShellExecuteExW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, RegisterClassW,
    SW_SHOWNORMAL, WM_ENDSESSION, WNDCLASSW,
};
use windows_sys::w;

static SESSION_END: Notify = Notify::const_new();

/// Whether the console was made for this process, and so vanishes when it exits.
pub(super) fn owns_console() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the count is the array's length.
    unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 }
}

/// Opens `link` in the default browser. Call it on a thread of its own, which can then end.
pub(super) fn launch(link: &OsStr) -> io::Result<()> {
    let link: Vec<u16> = link.encode_wide().chain([0]).collect();
    let mut request = SHELLEXECUTEINFOW {
        cbSize: size_of::<SHELLEXECUTEINFOW>() as u32,
        // Without NOASYNC, the shell may leave the work to messages that this thread never reads.
        fMask: SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
        lpFile: link.as_ptr(),
        nShow: SW_SHOWNORMAL,
        ..Default::default()
    };
    // SAFETY: `link` ends in a zero and outlives the call, and the request's other pointers are null.
    let is_open = unsafe {
        CoInitializeEx(null(), (COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE) as u32);
        ShellExecuteExW(&mut request) != 0
    };
    if is_open { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Tells of a shutdown or a sign-out, and holds it up until the process exits.
///
/// A process that has loaded user32, as any that uses the shell has, gets no console event for
/// these. Windows tells only its top-level windows, so this makes a hidden one.
pub(super) fn watch_session_end() -> io::Result<&'static Notify> {
    std::thread::Builder::new().name("session-end".into()).spawn(|| {
        let name = w!("Tidehost");
        let class =
            WNDCLASSW { lpfnWndProc: Some(on_message), lpszClassName: name, ..Default::default() };
        // SAFETY: `name` is static and ends in a zero, and the other pointers may be null.
        let window = unsafe {
            RegisterClassW(&class);
            let none = null_mut();
            CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, none, none, none, null())
        };
        if window.is_null() {
            let cause = io::Error::last_os_error().to_string();
            return tracing::debug!(cause, "a shutdown will go unnoticed");
        }
        let mut message = MSG::default();
        // SAFETY: the window is this thread's, and `message` is valid for both calls.
        unsafe {
            while GetMessageW(&mut message, null_mut(), 0, 0) > 0 {
                DispatchMessageW(&message);
            }
        }
    })?;
    Ok(&SESSION_END)
}

extern "system" fn on_message(window: HWND, message: u32, w: WPARAM, l: LPARAM) -> LRESULT {
    if message == WM_ENDSESSION && w != 0 {
        SESSION_END.notify_one();
        // Windows may end the process as soon as this returns, and the save is not written yet.
        loop {
            std::thread::park();
        }
    }
    // SAFETY: these are the arguments that Windows gave.
    unsafe { DefWindowProcW(window, message, w, l) }
}
