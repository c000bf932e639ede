// Pages that differ by host, and about which no classifier could be in doubt.

export const personalPage = (host: string) => `<!doctype html><html lang="en"><meta charset="utf-8">
<title>Home of ${host}</title><link rel="alternate" type="application/rss+xml" href="/feed.xml">
<h1>Hi, I'm the person behind ${host}</h1>
<p>This is my personal website. I am a programmer, and in my spare time I restore harmoniums and write about it on my blog.</p>
<p>You can read more <a href="/about">about me</a>, see my projects, or look at what I have been reading.</p>`;

export const companyPage = (host: string) => `<!doctype html><html lang="en"><meta charset="utf-8">
<title>${host}: the invoicing platform for enterprise teams</title>
<nav><a href="/products">Products</a> <a href="/pricing">Pricing</a> <a href="/careers">Careers</a> <a href="/login">Log in</a></nav>
<h1>We help businesses get paid faster</h1>
<p>Our solutions are trusted by thousands of customers. Start your free trial, request a demo or contact our sales team.</p>
<footer>© ${host} Inc. All rights reserved. Privacy policy. Terms of service.</footer>`;
