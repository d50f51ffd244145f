//! Reading a file: the [`reader`] undoes its [`encoding`], strips the marks around [`pasted`] text,
//! [detects](detect) the format, and calls that format's parser. The cells go to a [`sink`].

mod detect;
mod encoding;
mod pasted;
pub(crate) mod reader;
pub(crate) mod sink;
pub(crate) mod warning;
