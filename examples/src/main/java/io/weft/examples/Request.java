package io.weft.examples;

/**
 * What {@link AccessLogStats} needs from one line of a log.
 *
 * @param client an IP address or a host name
 * @param epochDay the day in UTC, counted from 1970-01-01
 * @param status the HTTP status of the response
 */
record Request(String client, long epochDay, int status) {}
