//! `tidehost demo`

use crate::process::run;

#[test]
fn a_bad_link_option_says_what_it_takes() {
    run(&["demo", "--loss", "0.5"]).assert_failed(2, "with the % sign");
    run(&["demo", "--rtt", "140"]).assert_failed(2, "such as 140ms");
}
