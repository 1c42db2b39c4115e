//! `tidehost demo`

use crate::process::{BAD_LINK, Process, run, tidehost};

#[test]
fn a_bad_link_option_says_what_it_takes() {
    run(&["demo", "--loss", "0.5"]).assert_failed(2, "with the % sign");
    run(&["demo", "--rtt", "140"]).assert_failed(2, "such as 140ms");
    run(&["demo", "--rtt", "20ms,,80ms"]).assert_failed(2, "such as 140ms");
    run(&["demo", "--queue", "50ms"]).assert_failed(2, "--bandwidth");
}

#[test]
fn bots_take_the_values_of_a_link_flag_in_turn() {
    // The third bot is as near as the first, and so the median is near.
    for count in ["1", "3"] {
        let flags =
            ["--count", count, "--rtt", "20ms,250ms", "--jitter", "1ms", "--duration", "1s"];
        let done = run(&[&["demo", "--virtual-clock"][..], &flags].concat());
        let first_view = |figure: &str| done.last()["first_view_ms"][figure].as_f64().unwrap();
        assert!(first_view("p50") < 150.0, "{}", done.last());
        assert_eq!(first_view("max") > 450.0, count == "3", "{}", done.last());
    }
}

#[test]
fn it_lands_hits_over_udp_with_no_corrections_on_a_perfect_and_a_bad_link() {
    let demo = |link: &[&str]| Process::start(tidehost(&["demo", "--duration", "6s"]).args(link));
    for demo in [demo(&[]), demo(&BAD_LINK)] {
        let finished = demo.finish();
        let summary = finished.last();
        assert!(summary["joined"] == 4 && summary["corrections"] == 0, "{summary}");
        for figure in ["/hits", "/down_bytes_per_s", "/up_bytes_per_s", "/confirm_ms/samples"] {
            assert!(summary.pointer(figure).unwrap().as_u64() > Some(0), "{figure}: {summary}");
        }
    }
}

#[test]
fn it_shows_the_whole_loop() {
    // Not every run has a down.
    let demos = ["1", "2", "3"].map(|seed| run(&["demo", "--virtual-clock", "--seed", seed]));
    let lines = demos.iter().flat_map(|demo| &demo.lines);
    for event in ["crossed", "harvested", "telegraph", "hit", "died", "downed", "revived", "tide"] {
        assert!(lines.clone().any(|line| line["event"] == event), "nothing was {event}");
    }
    assert!(demos[0].last()["crossings"].as_u64() > Some(4), "nobody walked home");
}

#[test]
fn a_seed_repeats_on_the_virtual_clock() {
    let demo = |seed| {
        let args = ["demo", "--virtual-clock", "--duration", "8s", "--seed", seed];
        let lines = run(&[&args[..], &BAD_LINK].concat()).lines;
        lines.into_iter().filter(|line| line["event"] != "summary").collect::<Vec<_>>()
    };
    assert_eq!(demo("7"), demo("7"));
    assert_ne!(demo("7"), demo("8"));
}

#[test]
fn a_threshold_that_is_not_met_fails_the_run() {
    let demo = |flags: &str| {
        let line = format!("demo --virtual-clock --quiet --duration 8s {flags}");
        run(&line.split(' ').collect::<Vec<_>>())
    };
    let met = demo("--min hits=1,joined=4 --max corrections=0 --max confirm_ms.p99=50");
    assert_eq!(met.last()["joined"], 4);
    assert_eq!(demo("--behavior idle").last()["strikes"], 0);
    demo("--behavior idle --min strikes=1").assert_failed(1, "strikes is 0, under 1");
    demo("--behavior idle --max confirm_ms.p99=50").assert_failed(1, "has no samples");
    demo("--rtt 300ms --max confirm_ms.p50=20").assert_failed(1, ", over 20");
    demo("--min strike=1").assert_failed(2, "no figure \"strike\"");
    demo("--min strikes").assert_failed(2, "such as hits=10");
}
