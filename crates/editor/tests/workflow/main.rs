//! The editor as a user works it: by clicks and keys alone.

mod curves;
mod files;
mod graphs;
mod importing;
mod keying;
mod posing;
mod story;
mod user;

use user::{CONTROL, User};
