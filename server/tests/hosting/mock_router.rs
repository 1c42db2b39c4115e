//! A UPnP router on loopback. It is asked by address, so no search leaves this machine.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};

use http_body_util::BodyExt;
use tidehost_host::services::http::{Listener, Request, Response, Routes, StatusCode, response};
use tokio::net::UdpSocket;
use tokio::sync::oneshot;

use crate::support::block_on;

const SERVICE: &str = "urn:schemas-upnp-org:service:WANIPConnection:1";
const ARGUMENTS: [&str; 5] =
    ["NewProtocol", "NewExternalPort", "NewInternalClient", "NewInternalPort", "NewLeaseDuration"];

#[derive(Default)]
pub struct State {
    pub public_ip: &'static str,
    /// `UDP 7420` to `127.0.0.1:7420 for 1200`.
    pub mappings: BTreeMap<String, String>,
    pub takes_no_leases: bool,
    pub is_port_taken: bool,
}

pub struct MockRouter {
    pub addr: SocketAddr,
    state: Arc<Mutex<State>>,
    _stop: oneshot::Sender<()>,
}

impl MockRouter {
    pub fn start(public_ip: &'static str) -> Self {
        let state = Arc::new(Mutex::new(State { public_ip, ..State::default() }));
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let (addr, control) = (socket.local_addr().unwrap(), Control(state.clone()));
        let (_stop, stopped) = oneshot::channel();
        std::thread::spawn(|| {
            block_on(async {
                tokio::select! {
                    _ = stopped => {}
                    () = answer_searches(UdpSocket::from_std(socket).unwrap(), control) => {}
                }
            });
        });
        Self { addr, state, _stop }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Such as `TCP UDP`.
    pub fn protocols(&self) -> String {
        self.state().mappings.keys().map(|key| &key[..3]).collect::<Vec<_>>().join(" ")
    }
}

async fn answer_searches(socket: UdpSocket, control: Control) {
    let server = Listener::bind("127.0.0.1:0".parse().unwrap()).unwrap().serve(None, control);
    let answer = format!("HTTP/1.1 200 OK\r\nLOCATION: http://{}/root\r\n\r\n", server.addr());
    loop {
        if let Ok((_, from)) = socket.recv_from(&mut [0; 1500]).await {
            let _ = socket.send_to(answer.as_bytes(), from).await;
        }
    }
}

struct Control(Arc<Mutex<State>>);

impl Routes for Control {
    async fn respond(&self, request: Request) -> Response {
        let xml = match request.uri().path() {
            "/root" => format!(
                "<root><device><serviceList><service><serviceType>{SERVICE}</serviceType>\
                 <SCPDURL>/schema</SCPDURL><controlURL>/control</controlURL>\
                 </service></serviceList></device></root>"
            ),
            "/schema" => format!(
                "<scpd><actionList>{}{}</actionList></scpd>",
                action("AddPortMapping", &ARGUMENTS),
                action("DeletePortMapping", &ARGUMENTS[..2])
            ),
            _ => {
                let body = request.into_body().collect().await.unwrap().to_bytes();
                let answer = self.0.lock().unwrap().act(str::from_utf8(&body).unwrap());
                format!("<Envelope><Body>{answer}</Body></Envelope>")
            }
        };
        response(StatusCode::OK, "text/xml", xml)
    }
}

fn action(name: &str, arguments: &[&str]) -> String {
    let argument =
        |name| format!("<argument><name>{name}</name><direction>in</direction></argument>");
    let arguments: String = arguments.iter().map(argument).collect();
    format!("<action><name>{name}</name><argumentList>{arguments}</argumentList></action>")
}

impl State {
    fn act(&mut self, call: &str) -> String {
        let [protocol, port, client, internal_port, lease] = ARGUMENTS.map(|name| {
            call.split(&format!("<{name}>"))
                .nth(1)
                .map_or("", |rest| rest.split('<').next().unwrap())
        });
        let fault = |code| {
            format!(
                "<Fault><detail><UPnPError><errorCode>{code}</errorCode>\
                 <errorDescription>no</errorDescription></UPnPError></detail></Fault>"
            )
        };
        let key = format!("{protocol} {port}");
        if call.contains("GetExternalIPAddress") {
            let ip = format!("<NewExternalIPAddress>{}</NewExternalIPAddress>", self.public_ip);
            format!("<GetExternalIPAddressResponse>{ip}</GetExternalIPAddressResponse>")
        } else if call.contains("DeletePortMapping") {
            self.mappings.remove(&key);
            "<DeletePortMappingResponse/>".into()
        } else if self.is_port_taken {
            fault(718)
        } else if self.takes_no_leases && lease != "0" {
            fault(725)
        } else {
            self.mappings.insert(key, format!("{client}:{internal_port} for {lease}"));
            "<AddPortMappingResponse/>".into()
        }
    }
}
