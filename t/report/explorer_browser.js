/* Drives a report's threshold explorer in headless Chromium, through the DevTools protocol.
 *
 *     node explorer_browser.js CHROMIUM PAGE ACTION...
 *
 * The actions are those of `actions` below, as NAME or NAME=ARGUMENT. */
'use strict';
const {spawn} = require('child_process');
const fs = require('fs');
const {pathToFileURL} = require('url');

const [chromium, page, ...steps] = process.argv.slice(2);
const browser = spawn(chromium, [
    '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
    '--disable-background-networking', '--disable-component-update', '--remote-debugging-pipe',
    `--user-data-dir=${fs.mkdtempSync('profile')}`,
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []), 'about:blank',
], {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'], timeout: 120000});
const waiting = new Map(); // by a command's number or an event's name
let sessionId, commands = 0, unread = '';

process.exitCode = 1; // until every action is done
browser.stdio[4].setEncoding('utf8').on('data', text => {
    const messages = (unread + text).split('\0');
    unread = messages.pop();
    for (const message of messages.map(json => JSON.parse(json))) {
        if (message.error || message.method === 'Runtime.exceptionThrown')
            console.log(`error: ${JSON.stringify(message)}`);
        if (waiting.has(message.id || message.method))
            waiting.get(message.id || message.method)(message.result);
    }
});

const arrival = key => new Promise(resolve => waiting.set(key, resolve));
const send = (method, params) => {
    browser.stdio[3].write(`${JSON.stringify({id: ++commands, sessionId, method, params})}\0`);
    return arrival(commands);
};
/* Calls a function in the page, with the explorer's element. */
const inPage = async call => (await send('Runtime.evaluate', {
    expression: `(${call})(document.getElementById('explorer'))`, returnByValue: true,
})).result.value;
const print = async call => console.log(await inPage(call));
/* The threshold, the four counts, the five rates and any cost. */
const shown = root => 'threshold tp fn fp tn accuracy f1 ppv tpr specificity cost'.split(' ')
    .map(field => root.querySelector(`[data-show=${field}]`))
    .filter(Boolean).map(cell => cell.textContent).join('|');
const KEY_CODES = {Tab: 9, Enter: 13, End: 35, Home: 36, ArrowRight: 39, ArrowDown: 40};

const actions = {
    async open(file) {
        const loaded = arrival('Page.loadEventFired');
        await send('Page.navigate', {url: pathToFileURL(file).href});
        await loaded;
    },
    /* Names the file that explorer.t puts the next lines in. */
    to: file => console.log(`to ${file}`),
    focus: selector => inPage(`root => root.querySelector('${selector}').focus()`),
    async key(key) {
        const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
        await send('Input.dispatchKeyEvent',
            {...event, type: 'keyDown', text: key === 'Enter' ? '\r' : ''});
        await send('Input.dispatchKeyEvent', {...event, type: 'keyUp'});
    },
    show: () => print(shown),
    /* Shows every stop, going by the keyboard from left to right. To wait for each key is slow. */
    async walk() {
        await actions.focus('input');
        await actions.key('Home');
        const last = await inPage(`root => {
            root.lines = [(${shown})(root)];
            root.oninput = () => root.lines.push((${shown})(root));
            return Number(root.querySelector('input').max);
        }`);
        await Promise.all(Array.from({length: last}, () => actions.key('ArrowRight')));
        await print(root => root.lines.join('\n'));
    },
    /* Drags a finger from the middle of the chart to beyond its right edge. */
    async swipe() {
        const {x, y, width} = await inPage(root => {
            root.querySelector('svg').scrollIntoView({block: 'center', behavior: 'instant'});
            return root.querySelector('svg').getBoundingClientRect().toJSON();
        });
        const touch = (type, ...shares) => send('Input.dispatchTouchEvent',
            {type, touchPoints: shares.map(share => ({x: x + share * width, y: y + 20}))});
        await touch('touchStart', 0.5);
        await touch('touchMove', 0.8);
        await touch('touchMove', 1.02);
        await touch('touchEnd');
    },
    text: selector => print(`root => root.querySelector('${selector}').textContent`),
    spoken: () => print(root => root.querySelector('input').getAttribute('aria-valuetext')),
    roc: () => print(root => {
        const {x, y} = root.querySelector('.x-roc .x-dot').getPointAtLength(0);
        return `${x.toFixed(3)} ${(1 - y).toFixed(3)}`;
    }),
    layout: () => print(root =>
        !root.offsetHeight ? 'hidden' : root.scrollWidth > root.clientWidth ? 'too wide' : 'fits'),
    width: pixels => send('Emulation.setDeviceMetricsOverride',
        {width: Number(pixels), height: 900, deviceScaleFactor: 1, mobile: false}),
    media: media => send('Emulation.setEmulatedMedia', {media}),
    noScripts: () => send('Emulation.setScriptExecutionDisabled', {value: true}),
};

(async () => {
    const {targetId} = await send('Target.createTarget', {url: 'about:blank'});
    ({sessionId} = await send('Target.attachToTarget', {targetId, flatten: true}));
    await send('Page.enable');
    await send('Runtime.enable');
    for (const step of [`open=${page}`, ...steps]) {
        const [name, argument] = step.split('=');
        await actions[name](argument);
    }
    process.exitCode = 0;
    sessionId = undefined;
    send('Browser.close');
})();
